// A reception that cannot fail skips the PHY, and is passed on at the time at which the
// PHY would have done so: a unicast to the MAC, and a broadcast straight to the station.
//
// A reception is clear if only faint signals are beside it, ns-3's own error model gives it a
// chance of exactly 1, and the MAC has nothing to send and no backoff to count down. The PHY's work
// then has three effects, which are had here directly: it draws two random numbers, spends time
// receiving and hands over the frame. If anything else happens at the node before the frame ends,
// the PHY is given the reception after all, with ns-3's clock turned back to the frame's arrival.
//
// It saves a fifth of a run of 20 or 120 nodes (docs/performance.md). It rests on how ns-3's PHY
// and channel access work inside, so it is on only in the versions on which exact_test.go has
// passed.
// --stock-ns3 leaves it out.
#pragma once

#include "clear-frame.h"
#include "held-signals.h"
#include "station.h"

#include <ns3/txop.h>
#include <ns3/wifi-phy-state-helper.h>

namespace electsim
{

inline bool
AllowsClearReceptions(const Setup& setup)
{
    constexpr bool IS_TESTED = NS3_MINOR == 37 || NS3_MINOR == 43;
    // Under RTS/CTS the MAC also watches for the start of a reception. A routing protocol gives it
    // frames without a command, and so without a call of GiveBack.
    return IS_TESTED && !setup.rtsCts && setup.routing.empty();
}

// Stands between the channel and one node's PHY. At most one clear reception is under way.
class Receiver
{
  public:
    using Signal = HeldSignals::Signal;

    // The PHY tries to receive no signal below the threshold.
    Receiver(int node,
             ns3::Ptr<ns3::YansWifiPhy> phy,
             double thresholdDbm,
             Station& station,
             LockstepSimulator& simulator)
        : m_held(node, phy, thresholdDbm, simulator),
          m_simulator(simulator),
          m_receivedDbm(thresholdDbm + HeldSignals::ROUNDING_DB),
          m_node(node),
          m_address(ns3::Mac48Address::ConvertFrom(phy->GetDevice()->GetAddress())),
          m_slot(phy->GetSlot().GetTimeStep()),
          m_sifs(phy->GetSifs().GetTimeStep()),
          m_station(station),
          m_state(phy->GetState()),
          m_random(PhyAccess::Random(*phy)),
          m_txop(ns3::StaticCast<ns3::WifiNetDevice>(phy->GetDevice())->GetMac()->GetTxop()),
          m_queue(m_txop->GetWifiMacQueue())
    {
        bool found = m_state->TraceConnectWithoutContext(
            "RxError",
            ns3::MakeCallback(&Receiver::OnFailedReception, this));
        NS_ABORT_MSG_UNLESS(found, "this ns-3 has no trace source RxError");
    }

    // ns-3 holds pointers to a receiver.
    Receiver(const Receiver&) = delete;

    void TransmitsUntil(Nanos end)
    {
        m_transmitsUntil = std::max(m_transmitsUntil, end);
    }

    // Takes a signal as it is sent. The frame is null where no reception is to be clear.
    void Offer(const Signal& signal, const ns3::Ptr<const ClearFrame>& frame)
    {
        bool couldBeReceived = frame && signal.dbm >= m_receivedDbm - 2 * HeldSignals::ROUNDING_DB;
        if (m_frame)
        {
            m_held.Hold(signal);
            if (!CannotFail(m_signal, *m_frame))
            {
                GiveBack();
            }
        }
        else
        {
            m_held.ForgetEnded();
            m_held.Hold(signal);
            if (couldBeReceived && CannotFail(signal, *frame) && IsAtRest())
            {
                Begin(signal, frame);
            }
            else if (m_held.Matter())
            {
                m_held.Play();
            }
        }
        if (couldBeReceived && frame->addressee == m_address)
        {
            TransmitsUntil(signal.end + m_sifs); // An ACK may begin then.
        }
    }

    // Gives the PHY the clear reception that is under way, if there is one.
    void GiveBack()
    {
        if (!m_frame)
        {
            return;
        }
        m_frame = nullptr;
        m_standIn->Cancel();
        if (m_stage > 0)
        {
            m_simulator.PassOn(m_ticket, m_node);
        }
        if (m_stage == ClearFrame::STAGES - 1) // The PHY has two events for the payload's end.
        {
            m_ticket.serial++;
            m_simulator.PassOn(m_ticket, m_node);
        }
        m_held.Play();
    }

  private:
    // In every standard this is longer than EIFS, and than DIFS after the NAV of a data frame.
    static constexpr int SETTLING_SLOTS = 20;
    // No less than ns-3's: 22 MHz at 290 K, with a noise figure of 7 dB.
    static constexpr double NOISE_WATTS = 4.42e-13;

    // These name what ns-3 keeps for its subclasses.
    struct PhyAccess : ns3::WifiPhy
    {
        static ns3::Ptr<ns3::UniformRandomVariable> Random(ns3::WifiPhy& phy)
        {
            return phy.*&PhyAccess::m_random;
        }
    };

    struct TxopAccess : ns3::Txop
    {
        static uint32_t Slots(ns3::Txop& txop)
        {
            return (txop.*&TxopAccess::GetBackoffSlots)(0);
        }

        static Nanos Start(ns3::Txop& txop)
        {
            return (txop.*&TxopAccess::GetBackoffStart)(0).GetTimeStep();
        }
    };

    void OnFailedReception(ns3::Ptr<const ns3::Packet>, double /*snr*/)
    {
        m_eifsUntil = m_simulator.Clock() + SETTLING_SLOTS * m_slot;
    }

    bool CannotFail(const Signal& signal, const ClearFrame& frame) const
    {
        return signal.dbm >= m_receivedDbm && !m_station.DropsNextFrame() &&
               signal.watts / (NOISE_WATTS + m_held.Interference(signal)) >= frame.sureSnr;
    }

    // Whether the MAC would act alike if the channel stayed idle.
    bool IsAtRest() const
    {
        Nanos now = m_simulator.Clock();
        if (now <= m_transmitsUntil || now < m_eifsUntil || !m_queue->IsEmpty() ||
            m_txop->GetAccessStatus(0) != ns3::Txop::NOT_REQUESTED)
        {
            return false;
        }
        // ns-3 counts a backoff down only when it next looks at it, so slots may be left on paper.
        Nanos slots = TxopAccess::Slots(*m_txop);
        if (slots == 0)
        {
            return true;
        }
        Nanos idleSince = std::max(m_transmitsUntil, m_held.PlayedUntil());
        Nanos countsFrom =
            std::max(idleSince + SETTLING_SLOTS * m_slot, TxopAccess::Start(*m_txop));
        return countsFrom + slots * m_slot < now;
    }

    void Begin(const Signal& signal, const ns3::Ptr<const ClearFrame>& frame)
    {
        m_signal = signal;
        m_frame = frame;
        m_stage = 0;
        StandIn(signal.arrival);
    }

    // An event stands in for each of the PHY's, so that the last has the same place in the order.
    void StandIn(const LockstepSimulator::Ticket& ticket)
    {
        m_ticket = ticket;
        m_standIn = ns3::MakeEvent(&Receiver::EndStage, this);
        m_simulator.Insert(ticket, m_node, m_standIn);
    }

    void EndStage()
    {
        m_stage++;
        if (m_stage == ClearFrame::STAGES)
        {
            Finish();
            return;
        }
        StandIn(m_simulator.Reserve(m_frame->stages[m_stage] - m_frame->stages[m_stage - 1]));
    }

    void Finish()
    {
        ns3::Ptr<const ClearFrame> frame = m_frame;
        m_frame = nullptr;
        m_held.Withdraw(m_signal);
        m_random->GetValue(); // for the header
        m_random->GetValue(); // for the payload
        m_station.CountClearReception(m_signal.arrival.at, m_signal.end, m_signal.dbm);
        // An idle MAC only passes a broadcast on, and makes nothing of another node's ACK.
        if (frame->label)
        {
            m_station.ReceiveBroadcast(*frame->label, frame->data);
        }
        else if (frame->setsNav || frame->addressee == m_address)
        {
            HandToMac(*frame);
        }
    }

    void HandToMac(const ClearFrame& frame)
    {
        constexpr uint16_t SINGLE_USER = 65535;
        static const std::vector<bool> ONE_GOOD_FRAME = {true};
        // At a constant rate, nothing uses the SNR.
        ns3::RxSignalInfo strength = {m_signal.watts / NOISE_WATTS, m_signal.dbm};
        m_state->NotifyRxPsduSucceeded(frame.psdu,
                                       strength,
                                       frame.txVector,
                                       SINGLE_USER,
                                       ONE_GOOD_FRAME);
    }

    HeldSignals m_held;
    LockstepSimulator& m_simulator;
    double m_receivedDbm;
    // The clear reception under way. The frame is null if there is none.
    ns3::Ptr<const ClearFrame> m_frame;
    Signal m_signal = {};
    // The event that stands in for the PHY's next, with its stage and its place in the order.
    ns3::EventImpl* m_standIn = nullptr;
    size_t m_stage = 0;
    LockstepSimulator::Ticket m_ticket = {};

    Nanos m_transmitsUntil = 0;
    Nanos m_eifsUntil = 0;
    int m_node;
    ns3::Mac48Address m_address;
    Nanos m_slot;
    Nanos m_sifs;
    Station& m_station;
    ns3::Ptr<ns3::WifiPhyStateHelper> m_state;
    ns3::Ptr<ns3::UniformRandomVariable> m_random;
    ns3::Ptr<ns3::Txop> m_txop;
    ns3::Ptr<ns3::WifiMacQueue> m_queue;
};

} // namespace electsim
