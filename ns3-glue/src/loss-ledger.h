// Counts what the radio loses, by reason. docs/radio.md defines the reasons.
//
// ns-3 tells of no frame that is too weak to reach a PHY, so the count starts from the other end:
// each transmission says who should get it, and each reception is struck off.
#pragma once

#include "label.h"

namespace electsim
{

class LossLedger
{
  public:
    explicit LossLedger(size_t nodes)
        : m_senders(nodes)
    {
    }

    // The signals that follow belong to this transmission. It may have no label.
    void Transmission(const std::optional<Label>& label, Nanos end)
    {
        m_current = label && Counts(*label) ? label : std::nullopt;
        if (m_current)
        {
            Sender& sender = m_senders[label->from];
            sender.missedBefore = sender.missed;
            sender.arrivedBy = end + LONGEST_FLIGHT;
            m_range += label->to != EVERYONE; // Until a signal shows otherwise.
        }
    }

    // The transmission reaches a node that is on and not cut off from its sender.
    void Signal(int node, bool strongEnough, bool inRange)
    {
        if (!m_current || !Addresses(*m_current, node))
        {
            return;
        }
        m_senders[m_current->from].missed += strongEnough;
        m_range += m_current->to == EVERYONE ? inRange && !strongEnough : -strongEnough;
    }

    void Delivered(const Label& label)
    {
        Sender& sender = m_senders[label.from];
        sender.missed -= Counts(label);
        if (label.to != EVERYONE)
        {
            sender.delivered = label.serial;
        }
    }

    // Holds for the unicast that its sender has in hand.
    bool HasArrived(const Label& label) const
    {
        return label.serial == m_senders[label.from].delivered;
    }

    void Injected(const Label& label, int node)
    {
        if (Counts(label) && Addresses(label, node))
        {
            m_senders[label.from].missed--;
            m_injected++;
        }
    }

    void Dropped(const Label& label, bool afterRetries)
    {
        (afterRetries ? m_retries : m_queue) += label.ServesElection();
    }

    void NoRoute(const Label& label)
    {
        m_noRoute += label.ServesElection();
    }

    void Write(Pipe& pipe, Nanos now) const
    {
        int64_t collisions = 0;
        for (const Sender& sender : m_senders)
        {
            collisions += now < sender.arrivedBy ? sender.missedBefore : sender.missed;
        }
        pipe.WriteIntegers(m_range, collisions, m_queue, m_retries, m_injected, m_noRoute);
    }

  private:
    // Light covers the longest range, 1000 km, in less than this.
    static constexpr Nanos LONGEST_FLIGHT = 4'000'000;

    struct Sender
    {
        // Strong signals less receptions: with the latest transmission, and without it.
        int64_t missed = 0;
        int64_t missedBefore = 0;
        Nanos arrivedBy = 0;
        // The last unicast that arrived. If its ACK is lost, its repeats can lose nothing more.
        uint64_t delivered = 0;
    };

    static bool Addresses(const Label& label, int node)
    {
        return label.to == EVERYONE || label.to == node;
    }

    bool Counts(const Label& label) const
    {
        return label.ServesElection() && !HasArrived(label);
    }

    std::vector<Sender> m_senders;
    std::optional<Label> m_current;
    int64_t m_range = 0;
    int64_t m_queue = 0;
    int64_t m_retries = 0;
    int64_t m_injected = 0;
    int64_t m_noRoute = 0;
};

} // namespace electsim
