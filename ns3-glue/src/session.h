// One run: takes the setup, attaches to the devices, and answers the bridge until it closes.
#pragma once

#include "attributes.h"
#include "station.h"
#ifdef ELECTSIM_ROUTING
#include "routing.h"
#endif

#include <ns3/double.h>
#include <ns3/ht-configuration.h>
#include <ns3/net-device-container.h>
#include <ns3/node-container.h>
#include <ns3/preamble-detection-model.h>
#include <ns3/rng-seed-manager.h>
#include <ns3/yans-wifi-channel.h>

#include <deque>

namespace electsim
{

class Session
{
  public:
    Session()
    {
        ns3::Simulator::SetImplementation(simulator);
        ns3::RngSeedManager::SetSeed(1);
        ns3::RngSeedManager::SetRun(setup.run);
        nodes.Create(setup.tracks.size());
        for (size_t id = 0; id < nodes.GetN(); id++)
        {
            air.places[id].mobility =
                ns3::CreateObject<TrackMobility>(id, std::move(setup.tracks[id]), *simulator);
            nodes.Get(id)->AggregateObject(air.places[id].mobility);
        }
        if (!setup.capture.empty())
        {
            m_capture.emplace(setup.capture);
        }
#ifdef ELECTSIM_ROUTING
        SetRoutingDefaults();
#endif
    }

    // Takes one Wi-Fi device per node, in the nodes' order.
    void Attach(const ns3::NetDeviceContainer& devices)
    {
        Require(m_stations.empty(), "call Install once");
        Require(devices.GetN() == nodes.GetN(),
                "give Install one device for each node of GetNodes");
        std::set<ns3::Ptr<ns3::Channel>> channels;
        for (size_t id = 0; id < nodes.GetN(); id++)
        {
            auto device = ns3::DynamicCast<ns3::WifiNetDevice>(devices.Get(id));
            Require(device && device->GetNode() == nodes.Get(id),
                    "give Install Wi-Fi devices, in the order of GetNodes");
            Require(ns3::DynamicCast<ns3::YansWifiChannel>(device->GetChannel()) != nullptr,
                    "put the devices on a YansWifiChannel");
            Require(!device->GetHtConfiguration(),
                    "set a standard older than 802.11n, since the block ACKs of newer ones do not "
                    "show that a frame was delivered");
            Require(device->GetMac()->GetInstanceTypeId().GetName() != "ns3::OcbWifiMac",
                    "use ns3::AdhocWifiMac, with WIFI_STANDARD_80211p for 802.11p: the OcbWifiMac "
                    "of Wifi80211pHelper never reports that a unicast was acknowledged");
            if (channels.insert(device->GetChannel()).second)
            {
                PutAirInFront(*device->GetChannel());
            }
            attributes.Restore(*device);
            m_stations.emplace_back(id, device, air, m_reporter, m_capture ? &*m_capture : nullptr);
            if (setup.signals)
            {
                m_stations.back().MeasureSignals();
            }
#ifdef ELECTSIM_ROUTING
            m_stations.back().UseRouting([this, id](RouterHost& host) {
                return std::make_unique<IpRouter>(id,
                                                  setup.routing,
                                                  host,
                                                  *simulator,
                                                  air.losses,
                                                  m_routeUsers);
            });
#endif
        }
        attributes.SetPaths();
        for (size_t id = 0; id < nodes.GetN(); id++)
        {
            auto device = ns3::StaticCast<ns3::WifiNetDevice>(devices.Get(id));
            CheckDataMode(*device);
            air.places[id].thresholdDbm = ThresholdDbm(*device->GetPhy());
        }
    }

    Station& StationOf(int node)
    {
        return m_stations[node];
    }

  private:
    // These come first because the public members are made from them.
    Pipe m_pipe;

  public:
    Setup setup{m_pipe};
    Attributes attributes{setup, m_pipe};
    Air air{setup};
    const ns3::Ptr<LockstepSimulator> simulator =
        ns3::CreateObject<LockstepSimulator>([this] { Serve(); });
    ns3::NodeContainer nodes;
    // Is called before the bridge acts on a node or looks at it, and may add late events.
    std::function<void(int node)> beforeTouching = [](int) {};

  private:
    void Require(bool holds, const std::string& rule)
    {
        if (!holds)
        {
            m_pipe.Refuse("the ns-3 program has to " + rule);
        }
    }

    void PutAirInFront(ns3::Channel& channel)
    {
        ns3::PointerValue attribute;
        channel.GetAttribute("PropagationLossModel", attribute);
        auto model = attribute.Get<ns3::PropagationLossModel>();
        Require(model != nullptr, "give its channel a propagation loss model");
        channel.SetAttribute("PropagationLossModel",
                             ns3::PointerValue(ns3::CreateObject<AirLossModel>(air, model)));
    }

    // ns-3 would abort at the first unicast, in the middle of a run.
    void CheckDataMode(const ns3::WifiNetDevice& device)
    {
        ns3::WifiModeValue mode;
        if (device.GetRemoteStationManager()->GetAttributeFailSafe("DataMode", mode) &&
            !device.GetPhy()->IsModeSupported(mode.Get()))
        {
            m_pipe.Refuse("the station manager's DataMode is " + mode.Get().GetUniqueName() +
                          ", which is not a mode of the radio's standard");
        }
    }

    static double ThresholdDbm(const ns3::WifiPhy& phy)
    {
        ns3::PointerValue detector;
        phy.GetAttribute("PreambleDetectionModel", detector);
        ns3::DoubleValue least(phy.GetRxSensitivity());
        if (detector.GetObject())
        {
            detector.GetObject()->GetAttributeFailSafe("MinimumRssi", least);
        }
        return std::max(least.Get(), phy.GetRxSensitivity()) - phy.GetRxGain();
    }

    void Serve()
    {
        Require(m_stations.size() == nodes.GetN(), "call Install before Simulator::Run");
        // Devices initialise in events at time 0, and must be ready for that time's commands.
        while (simulator->NextEvent() == 0)
        {
            simulator->RunNextEvent();
        }
        m_pipe.Reply();
        while (Answer())
        {
        }
    }

    // Takes one request, and returns whether another may follow.
    bool Answer()
    {
        m_pipe.Receive();
        auto kind = static_cast<Request>(m_pipe.ReadInteger());
        Nanos at = m_pipe.ReadInteger();
        while (kind < Request::ADVANCE)
        {
            m_agenda.emplace(at, Command(kind, ++m_commands, m_pipe));
            kind = static_cast<Request>(m_pipe.ReadInteger());
            at = m_pipe.ReadInteger();
        }
        if (kind == Request::ADVANCE)
        {
            Advance(at);
        }
        else if (kind == Request::SAMPLE)
        {
            Sample(at);
        }
        else
        {
            m_pipe.WriteBytes(m_capture ? m_capture->Close() : "");
        }
        m_pipe.Reply();
        return kind != Request::CLOSE;
    }

    Nanos NextCommand() const
    {
        return m_agenda.empty() ? NEVER : m_agenda.begin()->first;
    }

    Nanos NextStep() const
    {
        return std::min(NextCommand(), simulator->NextEvent());
    }

    // Within an instant, commands come before events.
    void Advance(Nanos deadline)
    {
        for (m_reporter.horizon = deadline; NextStep() < m_reporter.horizon;)
        {
            if (NextCommand() <= simulator->NextEvent())
            {
                auto command = m_agenda.extract(m_agenda.begin());
                bool actsOnAll = command.mapped().kind == Request::LOSS;
                CatchUp(actsOnAll ? EVERYONE : command.mapped().node, command.key());
                simulator->MoveTo(command.key(), command.mapped().node);
                Obey(command.mapped());
            }
            else
            {
                simulator->RunNextEvent();
            }
            NS_ABORT_MSG_IF(simulator->IsFinished(),
                            "the scenario ends a run, so a program cannot call Simulator::Stop");
        }
        m_pipe.WriteIntegers(Report::END_OF_REPORTS, m_reporter.horizon, NextStep());
    }

    // Brings a node, or EVERYONE, to the state that it has now.
    void CatchUp(int node, Nanos now)
    {
        int end = node == EVERYONE ? m_stations.size() : node + 1;
        for (int each = std::max(node, 0); each < end; each++)
        {
            beforeTouching(each);
        }
        while (simulator->NextEvent() < now)
        {
            simulator->RunNextEvent();
        }
    }

    void Obey(Command& command)
    {
        Station& station = m_stations[command.node];
        switch (command.kind)
        {
        case Request::SEND:
            station.Send(command);
            break;
        case Request::POWER:
            station.SetPower(command);
            break;
        case Request::LINK:
            air.SetLink(command.node, command.peer, command.on);
            break;
        case Request::MOVE:
            air.Move(command.node, command.position);
            break;
        default:
            for (Station& each : m_stations)
            {
                each.SetLoss(command.probability);
            }
        }
    }

    void Sample(Nanos now)
    {
        CatchUp(EVERYONE, now);
        simulator->MoveTo(now);
        air.losses.Write(m_pipe, now);
        for (const Station& station : m_stations)
        {
            station.WriteSample(m_pipe);
        }
    }

    Reporter m_reporter{m_pipe, *simulator, setup.lookahead};
    std::optional<Capture> m_capture;
    std::deque<Station> m_stations;
    Agenda m_agenda;
    uint64_t m_commands = 0;
#ifdef ELECTSIM_ROUTING
    RouteUsers m_routeUsers;
#endif
};

} // namespace electsim
