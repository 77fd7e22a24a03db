// One node's Wi-Fi device as the bridge sees it: frames in, reports out.
#pragma once

#include "air.h"
#include "capture.h"
#include "reporter.h"
#include "router.h"

#include <ns3/error-model.h>
#include <ns3/node.h>
#include <ns3/pointer.h>
#include <ns3/random-variable-stream.h>
#include <ns3/wifi-mac-queue.h>
#include <ns3/wifi-mac.h>
#include <ns3/wifi-net-device.h>
#include <ns3/wifi-phy.h>
#include <ns3/wifi-psdu.h>

#include <memory>

namespace electsim
{

// Adds up spans of time whose ends are known when they begin.
class Stopwatch
{
  public:
    void Add(Nanos from, Nanos until)
    {
        m_total += until - from;
        m_until = until;
    }

    Nanos Read(Nanos now) const
    {
        return m_total - std::max<Nanos>(m_until - now, 0);
    }

    void Stop(Nanos now)
    {
        m_total = Read(now);
        m_until = now;
    }

  private:
    Nanos m_total = 0;
    Nanos m_until = 0;
};

// Drops frames that the PHY has decoded, before the MAC sees them.
class InjectedLoss : public ns3::ErrorModel
{
  public:
    InjectedLoss(int node, LossLedger& losses, ns3::Ptr<ns3::ErrorModel> earlier)
        : earlier(earlier),
          m_node(node),
          m_losses(losses)
    {
        m_random->SetStream(FIRST_STREAM + node);
        m_draw = m_random->GetValue();
    }

    bool DropsNext() const
    {
        return m_draw < probability;
    }

    // Moves on to the next frame, and returns whether this one is dropped.
    bool Draw()
    {
        bool drops = DropsNext();
        m_draw = m_random->GetValue();
        return drops;
    }

    double probability = 0;
    // The model that a user's own program had given the PHY, if any.
    const ns3::Ptr<ns3::ErrorModel> earlier;

  private:
    // Far above the streams that devices and channels are given.
    static constexpr int64_t FIRST_STREAM = int64_t{1} << 32;

    bool DoCorrupt(ns3::Ptr<ns3::Packet> packet) override
    {
        if (!Draw() && !(earlier && earlier->IsCorrupt(packet)))
        {
            return false;
        }
        if (auto label = LabelTag::Of(*packet))
        {
            m_losses.Injected(*label, m_node);
        }
        return true;
    }

    void DoReset() override
    {
    }

    int m_node;
    LossLedger& m_losses;
    ns3::Ptr<ns3::UniformRandomVariable> m_random = ns3::CreateObject<ns3::UniformRandomVariable>();
    // The number that decides the next frame.
    double m_draw = 0;
};

class Station : public RouterHost
{
  public:
    using RouterFactory = std::function<std::unique_ptr<Router>(RouterHost&)>;

    // The capture may be null.
    Station(int id,
            ns3::Ptr<ns3::WifiNetDevice> device,
            Air& air,
            Reporter& reporter,
            Capture* capture)
        : m_id(id),
          m_device(device),
          m_phy(device->GetPhy()),
          m_air(air),
          m_on(air.places[id].on),
          m_reporter(reporter),
          m_capture(capture)
    {
        using ns3::MakeCallback;
        air.places[id].address = device->GetAddress();
        ns3::Ptr<ns3::WifiMac> mac = device->GetMac();
        m_queue = mac->GetTxopQueue(mac->GetQosSupported() ? ns3::AC_BE : ns3::AC_BE_NQOS);
        device->GetNode()->RegisterProtocolHandler(MakeCallback(&Station::OnReceive, this),
                                                   ETHERTYPE,
                                                   device);
        Watch(*mac, "AckedMpdu", &Station::OnAcknowledged);
        Watch(*mac, "DroppedMpdu", &Station::OnDropped);
        Watch(*m_phy, "PhyTxPsduBegin", &Station::OnTransmit);
        Watch(*m_phy, "PhyRxPayloadBegin", &Station::OnPayload);
    }

    // ns-3 holds pointers to a station.
    Station(const Station&) = delete;

    void UseRouting(RouterFactory factory)
    {
        m_makeRouter = std::move(factory);
        m_device->GetNode()->RegisterProtocolHandler(ns3::MakeCallback(&Station::OnReceive, this),
                                                     Router::IP_ETHERTYPE,
                                                     m_device);
    }

    // The trace costs every reception a copy of its frame, so only a run that needs it has it.
    void MeasureSignals()
    {
        m_measuresSignals = true;
        Watch(*m_phy, "MonitorSnifferRx", &Station::OnDecoded);
    }

    void Send(Command& frame)
    {
        if (!m_on || frame.serial < m_lastSwitchOff)
        {
            return;
        }
        Label label = {frame.serial, frame.tag, m_id, frame.peer, frame.frameClass, frame.peer};
        auto packet = ns3::Create<ns3::Packet>(reinterpret_cast<const uint8_t*>(frame.data.data()),
                                               frame.data.size());
        if (frame.frameClass == FrameClass::ROUTED || frame.frameClass == FrameClass::TRAFFIC)
        {
            m_router->Send(packet, label);
            return;
        }
        if (label.to != EVERYONE)
        {
            m_unsettled.emplace(frame.serial, std::move(frame.data));
        }
        bool background = frame.frameClass == FrameClass::BACKGROUND;
        Enqueue(packet, label, background ? BACKGROUND_ETHERTYPE : ETHERTYPE);
    }

    void SendHop(ns3::Ptr<ns3::Packet> packet, Label label) override
    {
        label.serial = m_nextHop++;
        Enqueue(packet, label, Router::IP_ETHERTYPE);
    }

    void Deliver(const ns3::Packet& packet, const Label& label) override
    {
        std::string data(packet.GetSize(), '\0');
        packet.CopyData(reinterpret_cast<uint8_t*>(data.data()), data.size());
        m_reporter.Add(Report::RECEIVED, m_id, label, data.size(), data, m_signalDbm);
    }

    void SetPower(const Command& command)
    {
        m_on = command.on;
        if (m_on && m_makeRouter && !m_router)
        {
            m_router = m_makeRouter(*this);
        }
        if (!m_on)
        {
            m_router.reset();
            m_firstLiveHop = m_nextHop;
            m_lastSwitchOff = command.serial;
            m_unsettled.clear();
            m_queue->WipeAllExpiredMpdus(); // Flush trips over them.
            m_queue->Flush();
            m_transmitting.Stop(m_reporter.Now());
            m_receiving.Stop(m_reporter.Now());
        }
    }

    // An error model costs every reception a copy of its frame, so none is set until it is needed.
    void SetLoss(double probability)
    {
        if (!m_loss && probability > 0)
        {
            ns3::PointerValue earlier;
            m_phy->GetAttribute("PostReceptionErrorModel", earlier);
            m_loss =
                ns3::CreateObject<InjectedLoss>(m_id, m_air.losses, earlier.Get<ns3::ErrorModel>());
            m_phy->SetPostReceptionErrorModel(m_loss);
        }
        if (m_loss)
        {
            m_loss->probability = probability;
        }
    }

    bool DropsNextFrame() const
    {
        return m_loss && m_loss->DropsNext();
    }

    // Books a frame that has arrived without the PHY's help.
    void CountClearReception(Nanos from, Nanos until, double dbm)
    {
        m_receiving.Add(from, until);
        m_signalDbm = m_measuresSignals ? dbm : 0;
        if (m_loss)
        {
            m_loss->Draw();
        }
    }

    // Takes a broadcast that has arrived without the MAC's help.
    void ReceiveBroadcast(const Label& label, std::string_view data)
    {
        if (label.frameClass != FrameClass::BACKGROUND)
        {
            m_air.losses.Delivered(label);
            m_reporter.Add(Report::RECEIVED, m_id, label, data.size(), data, m_signalDbm);
        }
    }

    void WriteSample(Pipe& pipe) const
    {
        ns3::Vector position = m_air.places[m_id].mobility->GetPosition();
        for (double coordinate : {position.x, position.y, position.z})
        {
            pipe.WriteFloat(coordinate);
        }
        pipe.WriteIntegers(m_transmitting.Read(m_reporter.Now()),
                           m_receiving.Read(m_reporter.Now()));
    }

  private:
    // IEEE 802 keeps these two for experiments.
    static constexpr uint16_t ETHERTYPE = 0x88b5;
    static constexpr uint16_t BACKGROUND_ETHERTYPE = 0x88b6;

    template <class Method>
    void Watch(ns3::Object& object, const std::string& trace, Method method)
    {
        bool found = object.TraceConnectWithoutContext(trace, ns3::MakeCallback(method, this));
        NS_ABORT_MSG_UNLESS(found, "this ns-3 has no trace source " << trace);
    }

    void Enqueue(ns3::Ptr<ns3::Packet> packet, const Label& label, uint16_t ethertype)
    {
        LabelTag::Attach(*packet, label);
        if (QueueIsFull()) // ns-3 would drop the frame and tell nobody.
        {
            Abandon(label, false);
            return;
        }
        bool broadcast = label.to == EVERYONE;
        m_device->Send(packet,
                       broadcast ? m_device->GetBroadcast() : m_air.places[label.to].address,
                       ethertype);
    }

    bool QueueIsFull()
    {
        if (m_queue->GetCurrentSize() >= m_queue->GetMaxSize())
        {
            m_queue->WipeAllExpiredMpdus();
        }
        return m_queue->GetCurrentSize() >= m_queue->GetMaxSize();
    }

    bool IsStale(const Label& label) const
    {
        return label.serial < (label.IsHop() ? m_firstLiveHop : m_lastSwitchOff);
    }

    void OnTransmit(ns3::WifiConstPsduMap psdus, ns3::WifiTxVector vector, double /*watts*/)
    {
        // The standards that Session takes put one frame in each transmission.
        const ns3::WifiMpdu& frame = **psdus.begin()->second->begin();
        std::optional<Label> label = LabelTag::Of(*frame.GetPacket());
        m_air.muted = !m_on || (label && IsStale(*label));
        if (m_air.muted)
        {
            return;
        }
        Nanos now = m_reporter.Now();
        Nanos end =
            now + ns3::WifiPhy::CalculateTxDuration(frame.GetSize(), vector, m_phy->GetPhyBand())
                      .GetTimeStep();
        m_receiving.Stop(now);
        m_transmitting.Add(now, end);
        m_air.losses.Transmission(frame.GetHeader().IsMoreFragments() ? std::nullopt : label, end);
        if (label)
        {
            m_reporter.Add(Report::TRANSMITTED, m_id, *label, frame.GetSize(), {});
        }
        if (m_capture)
        {
            m_capture->Add(now, frame, vector, m_phy->GetFrequency());
        }
    }

    // ns-3 books a preamble as a busy channel, but the receiver is at work from its start.
    void OnPayload(ns3::WifiTxVector vector, ns3::Time payload)
    {
        if (m_on)
        {
            Nanos header =
                ns3::WifiPhy::CalculatePhyPreambleAndHeaderDuration(vector).GetTimeStep();
            m_receiving.Add(m_reporter.Now() - header, m_reporter.Now() + payload.GetTimeStep());
        }
    }

    // The PHY calls this just before it hands the frame to the MAC.
    void OnDecoded(ns3::Ptr<const ns3::Packet>,
                   uint16_t /*megahertz*/,
                   ns3::WifiTxVector,
                   ns3::MpduInfo,
                   ns3::SignalNoiseDbm strength,
                   uint16_t /*station*/)
    {
        m_signalDbm = strength.signal;
    }

    void OnReceive(ns3::Ptr<ns3::NetDevice>,
                   ns3::Ptr<const ns3::Packet> packet,
                   uint16_t /*ethertype*/,
                   const ns3::Address& /*from*/,
                   const ns3::Address& /*to*/,
                   ns3::NetDevice::PacketType)
    {
        std::optional<Label> label = LabelTag::Of(*packet);
        if (!label)
        {
            return;
        }
        m_air.losses.Delivered(*label);
        if (m_on && label->IsHop())
        {
            m_router->Receive(packet, *label);
        }
        else if (m_on)
        {
            Deliver(*packet, *label);
        }
    }

    void OnAcknowledged(ns3::Ptr<const ns3::WifiMpdu> mpdu)
    {
        std::optional<Label> label = LabelTag::Of(*mpdu->GetPacket());
        if (label && !mpdu->GetHeader().IsMoreFragments())
        {
            // Once sequence numbers have wrapped, a MAC can acknowledge a retry and drop it as a
            // duplicate.
            Settle(*label,
                   m_air.losses.HasArrived(*label) ? Report::ACKNOWLEDGED : Report::ABANDONED);
        }
    }

    void OnDropped(ns3::WifiMacDropReason reason, ns3::Ptr<const ns3::WifiMpdu> mpdu)
    {
        std::optional<Label> label = LabelTag::Of(*mpdu->GetPacket());
        if (label && !IsStale(*label))
        {
            Abandon(*label, reason == ns3::WIFI_MAC_DROP_REACHED_RETRY_LIMIT);
        }
    }

    void Abandon(const Label& label, bool afterRetries)
    {
        if (label.to == EVERYONE || label.IsHop() || Settle(label, Report::ABANDONED))
        {
            m_air.losses.Dropped(label, afterRetries);
        }
        if (label.IsHop() && afterRetries)
        {
            m_router->HopFailed(label);
        }
    }

    // A frame can expire while it waits for its ACK. Only its first verdict counts.
    bool Settle(const Label& label, Report verdict)
    {
        auto frame = m_unsettled.extract(label.serial);
        if (frame)
        {
            m_reporter.Add(verdict, m_id, label, frame.mapped().size(), frame.mapped());
        }
        return !frame.empty();
    }

    int m_id;
    ns3::Ptr<ns3::WifiNetDevice> m_device;
    ns3::Ptr<ns3::WifiPhy> m_phy;
    ns3::Ptr<ns3::WifiMacQueue> m_queue;
    ns3::Ptr<InjectedLoss> m_loss;
    Air& m_air;
    bool& m_on;
    Reporter& m_reporter;
    Capture* m_capture;
    // The serial of the command that last switched the node off. Frames given before it are void.
    uint64_t m_lastSwitchOff = 0;
    // The data of the unicasts that await a verdict, by serial.
    std::map<uint64_t, std::string> m_unsettled;
    // Both are empty without link.routing, and the router also while the node is off.
    RouterFactory m_makeRouter;
    std::unique_ptr<Router> m_router;
    // Hops below the first live one were sent before the node was last switched off.
    uint64_t m_nextHop = Label::FIRST_HOP;
    uint64_t m_firstLiveHop = Label::FIRST_HOP;
    bool m_measuresSignals = false;
    // The strength of the last frame that arrived, or 0 if that is not measured.
    double m_signalDbm = 0;
    Stopwatch m_transmitting;
    Stopwatch m_receiving;
};

} // namespace electsim
