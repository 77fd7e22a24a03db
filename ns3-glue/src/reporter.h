// Writes the reports of one Advance, and keeps the time at which it has to stop.
#pragma once

#include "label.h"
#include "lockstep-simulator.h"

namespace electsim
{

enum class Report
{
    END_OF_REPORTS = -1,
    RECEIVED,
    ACKNOWLEDGED,
    ABANDONED,
    TRANSMITTED,
};

class Reporter
{
  public:
    Reporter(Pipe& pipe, const LockstepSimulator& simulator, Nanos lookahead)
        : m_pipe(pipe),
          m_simulator(simulator),
          m_lookahead(lookahead)
    {
    }

    Nanos Now() const
    {
        return m_simulator.Clock();
    }

    // The strength in dBm is that of a reception.
    void Add(Report kind,
             int node,
             const Label& label,
             size_t bytes,
             std::string_view data,
             double dbm = 0)
    {
        int peer = kind == Report::RECEIVED ? label.from : label.to;
        m_pipe.WriteIntegers(kind, Now(), node, peer, label.frameClass, label.tag, bytes);
        m_pipe.WriteFloat(dbm);
        m_pipe.WriteBytes(data);
        if (kind != Report::TRANSMITTED)
        {
            horizon = std::min(horizon, Now() + m_lookahead);
        }
    }

    Nanos horizon = 0;

  private:
    Pipe& m_pipe;
    const LockstepSimulator& m_simulator;
    Nanos m_lookahead;
};

} // namespace electsim
