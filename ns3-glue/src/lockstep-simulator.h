// An ns-3 simulator whose loop someone else turns, one event at a time.
//
// The bridge's commands and pauses are not events here. They take no place in the order of events,
// so nothing can depend on when a command was given or where the run paused.
#pragma once

#include "setup.h"

#include <ns3/simulator-impl.h>
#include <ns3/simulator.h>

#include <functional>
#include <list>
#include <queue>
#include <tuple>

namespace electsim
{

class LockstepSimulator : public ns3::SimulatorImpl
{
    // ns-3 changed this from void to EventId.
    using StopResult = decltype(ns3::Simulator::Stop(ns3::Time()));

  public:
    // An event's place in the order. Events of one instant run in the order of their scheduling, as
    // in ns-3's own simulator; the middle field keeps that true of those that a late event causes.
    struct Ticket
    {
        Nanos at;
        Nanos scheduled;
        uint64_t serial;
    };

    // The serial after a ticket's is free too, so that two events can stand in the place of one.
    static constexpr uint64_t PLACES_PER_TICKET = 2;

    // Simulator::Run calls the loop.
    explicit LockstepSimulator(std::function<void()> loop)
        : m_loop(std::move(loop))
    {
    }

    Nanos Clock() const
    {
        return m_now;
    }

    Nanos NextEvent() const
    {
        return m_events.empty() ? NEVER : m_events.top().ticket.at;
    }

    void RunNextEvent()
    {
        Entry next = m_events.top();
        m_events.pop();
        MoveTo(next.ticket.at, next.context);
        m_running = next.event;
        m_running->Invoke();
        m_running->Cancel(); // That is what makes it expired.
        m_running->Unref();
        m_running = nullptr;
        m_eventsRun++;
    }

    void MoveTo(Nanos time, uint32_t context = ns3::Simulator::NO_CONTEXT)
    {
        m_now = time;
        m_context = context;
    }

    Ticket Reserve(Nanos delay)
    {
        m_serial += PLACES_PER_TICKET;
        return {m_now + delay, m_now, m_serial};
    }

    // A ticket may be used late. Its event then runs next, with the clock turned back to its time.
    void Insert(const Ticket& ticket, uint32_t context, ns3::EventImpl* event)
    {
        m_events.push({ticket, context, event});
    }

    void CancelContext(uint32_t context)
    {
        for (const Entry& entry : m_events.c)
        {
            if (entry.context == context)
            {
                entry.event->Cancel();
            }
        }
    }

    // Gives a ticket to the event that a late event of a node will schedule for the ticket's times.
    void PassOn(const Ticket& ticket, uint32_t context)
    {
        m_passed.push_back({ticket, context, nullptr});
    }

    void Run() override
    {
        m_stopped = false;
        m_loop();
    }

    void Stop() override
    {
        m_stopped = true;
    }

    StopResult Stop(const ns3::Time& delay) override
    {
        return static_cast<StopResult>(ns3::Simulator::Schedule(delay, [this] { Stop(); }));
    }

    bool IsFinished() const override
    {
        return m_stopped;
    }

    ns3::EventId Schedule(const ns3::Time& delay, ns3::EventImpl* event) override
    {
        Ticket ticket = PassedOr(Reserve(delay.GetTimeStep()));
        Insert(ticket, m_context, event);
        auto uid = std::max<uint32_t>(ticket.serial, ns3::EventId::UID::VALID);
        return ns3::EventId(event, ticket.at, m_context, uid);
    }

    void ScheduleWithContext(uint32_t context,
                             const ns3::Time& delay,
                             ns3::EventImpl* event) override
    {
        Insert(Reserve(delay.GetTimeStep()), context, event);
    }

    ns3::EventId ScheduleNow(ns3::EventImpl* event) override
    {
        return Schedule(ns3::Time(), event);
    }

    ns3::EventId ScheduleDestroy(ns3::EventImpl* event) override
    {
        return m_atDestroy.emplace_back(ns3::Ptr<ns3::EventImpl>(event, false),
                                        m_now,
                                        ns3::Simulator::NO_CONTEXT,
                                        ns3::EventId::UID::DESTROY);
    }

    void Destroy() override
    {
        for (; !m_atDestroy.empty(); m_atDestroy.pop_front())
        {
            m_atDestroy.front().PeekEventImpl()->Invoke();
        }
    }

    void Cancel(const ns3::EventId& id) override
    {
        if (!IsExpired(id))
        {
            id.PeekEventImpl()->Cancel();
        }
    }

    void Remove(const ns3::EventId& id) override
    {
        Cancel(id);
    }

    bool IsExpired(const ns3::EventId& id) const override
    {
        ns3::EventImpl* event = id.PeekEventImpl();
        return !event || event == m_running || event->IsCancelled();
    }

    ns3::Time Now() const override
    {
        return ns3::Time(m_now);
    }

    ns3::Time GetDelayLeft(const ns3::EventId& id) const override
    {
        return ns3::Time(IsExpired(id) ? 0 : id.GetTs() - m_now);
    }

    ns3::Time GetMaximumSimulationTime() const override
    {
        return ns3::Time(NEVER);
    }

    // Only a few events ever wait, for which no scheduler beats the heap here.
    void SetScheduler(ns3::ObjectFactory) override
    {
    }

    uint32_t GetSystemId() const override
    {
        return 0;
    }

    uint32_t GetContext() const override
    {
        return m_context;
    }

    uint64_t GetEventCount() const override
    {
        return m_eventsRun;
    }

  private:
    struct Entry
    {
        Ticket ticket;
        uint32_t context;
        ns3::EventImpl* event;

        bool operator>(const Entry& other) const
        {
            return std::tie(ticket.at, ticket.scheduled, ticket.serial) >
                   std::tie(other.ticket.at, other.ticket.scheduled, other.ticket.serial);
        }
    };

    struct Queue : std::priority_queue<Entry, std::vector<Entry>, std::greater<>>
    {
        using priority_queue::c;
    };

    Ticket PassedOr(const Ticket& fresh)
    {
        for (auto passed = m_passed.begin(); passed != m_passed.end(); passed++)
        {
            Ticket ticket = passed->ticket;
            if (passed->context == m_context && ticket.at == fresh.at &&
                ticket.scheduled == fresh.scheduled)
            {
                m_passed.erase(passed);
                return ticket;
            }
        }
        return fresh;
    }

    std::function<void()> m_loop;
    std::vector<Entry> m_passed;
    Queue m_events;
    std::list<ns3::EventId> m_atDestroy;
    ns3::EventImpl* m_running = nullptr;
    Nanos m_now = 0;
    uint32_t m_context = ns3::Simulator::NO_CONTEXT;
    uint64_t m_serial = ns3::EventId::UID::VALID;
    uint64_t m_eventsRun = 0;
    bool m_stopped = false;
};

} // namespace electsim
