// Finds the nodes that may be within some distance of a node, without looking at all of them.
#pragma once

#include "air.h"

namespace electsim
{

class Nearby
{
  public:
    Nearby(const Air& air, double metres)
        : m_air(air),
          m_metres(metres),
          m_lists(air.places.size())
    {
    }

    // The list is in ascending order, and leaves out the node itself.
    const std::vector<int>& Of(int node, Nanos now)
    {
        if (now >= m_until || m_jumps != m_air.jumps)
        {
            m_jumps = m_air.jumps;
            m_round++;
            m_until = now + PERIOD;
            m_bounds.clear();
            for (const Air::Place& place : m_air.places)
            {
                m_bounds.push_back(place.mobility->Bounds(m_until));
            }
        }
        List& list = m_lists[node];
        if (list.round != m_round)
        {
            list.round = m_round;
            list.nodes.clear();
            for (int other = 0; other < static_cast<int>(m_bounds.size()); other++)
            {
                if (other != node && AreNear(m_bounds[node], m_bounds[other]))
                {
                    list.nodes.push_back(other);
                }
            }
        }
        return list.nodes;
    }

  private:
    static constexpr Nanos PERIOD = 4'000'000'000;

    struct List
    {
        uint64_t round = 0;
        std::vector<int> nodes;
    };

    bool AreNear(const ns3::Box& a, const ns3::Box& b) const
    {
        double x = std::max({a.xMin - b.xMax, b.xMin - a.xMax, 0.0});
        double y = std::max({a.yMin - b.yMax, b.yMin - a.yMax, 0.0});
        return x * x + y * y <= m_metres * m_metres;
    }

    const Air& m_air;
    double m_metres;
    // Each node stays inside its bounds until m_until, unless it jumps.
    Nanos m_until = 0;
    uint64_t m_jumps = 0;
    // Counts the times that the bounds were worked out.
    uint64_t m_round = 0;
    std::vector<ns3::Box> m_bounds;
    std::vector<List> m_lists;
};

} // namespace electsim
