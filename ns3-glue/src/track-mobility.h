// Motion along the scenario's waypoints. It costs no events, and unlike ns-3's waypoint model it
// takes jumps: two knots at one time, of which the later holds.
#pragma once

#include "lockstep-simulator.h"

#include <ns3/box.h>
#include <ns3/mobility-model.h>

#include <algorithm>

namespace electsim
{

class TrackMobility : public ns3::MobilityModel
{
  public:
    // A node without knots has links in place of a position, and stands at the origin.
    TrackMobility(int node, std::vector<Knot> knots, const LockstepSimulator& simulator)
        : m_node(node),
          m_knots(knots.empty() ? std::vector<Knot>(1) : std::move(knots)),
          m_simulator(simulator)
    {
    }

#if NS3_MINOR >= 46
    ns3::Ptr<ns3::MobilityModel> Copy() const override
    {
        return ns3::CreateObject<TrackMobility>(m_node, m_knots, m_simulator);
    }
#endif

    int Node() const
    {
        return m_node;
    }

    ns3::Vector Position() const
    {
        Nanos now = m_simulator.Clock();
        if (now != m_known.at)
        {
            m_known = {now, PositionAt(now)};
        }
        return m_known.position;
    }

    // Gives up the rest of the track.
    void JumpTo(const ns3::Vector& position)
    {
        m_known = {m_simulator.Clock(), position};
        m_knots = {m_known};
        m_passed = 0;
        NotifyCourseChange();
    }

    // Returns a box that holds the node from now until a time.
    ns3::Box Bounds(Nanos until) const
    {
        ns3::Vector here = Position();
        ns3::Box box(here.x, here.x, here.y, here.y, here.z, here.z);
        auto extend = [&box](const ns3::Vector& p) {
            box = ns3::Box(std::min(box.xMin, p.x),
                           std::max(box.xMax, p.x),
                           std::min(box.yMin, p.y),
                           std::max(box.yMax, p.y),
                           std::min(box.zMin, p.z),
                           std::max(box.zMax, p.z));
        };
        for (size_t i = KnotsBy(m_simulator.Clock()), end = KnotsBy(until); i < end; i++)
        {
            extend(m_knots[i].position);
        }
        extend(PositionAt(until));
        return box;
    }

  private:
    // Counts the knots at or before a time. The search starts from the last answer, which is near.
    size_t KnotsBy(Nanos time) const
    {
        while (m_passed > 0 && m_knots[m_passed - 1].at > time)
        {
            m_passed--;
        }
        while (m_passed < m_knots.size() && m_knots[m_passed].at <= time)
        {
            m_passed++;
        }
        return m_passed;
    }

    // Returns the ends of the leg under way, which are one knot before the first and after the
    // last.
    std::pair<const Knot&, const Knot&> LegAt(Nanos time) const
    {
        size_t passed = KnotsBy(time);
        return {m_knots[std::max<size_t>(passed, 1) - 1],
                m_knots[std::min(passed, m_knots.size() - 1)]};
    }

    ns3::Vector PositionAt(Nanos time) const
    {
        auto [from, to] = LegAt(time);
        double share = &from == &to ? 0 : static_cast<double>(time - from.at) / (to.at - from.at);
        const ns3::Vector &a = from.position, &b = to.position;
        return {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
    }

    ns3::Vector DoGetPosition() const override
    {
        return Position();
    }

    ns3::Vector DoGetVelocity() const override
    {
        auto [from, to] = LegAt(m_simulator.Clock());
        double perSecond = &from == &to ? 0 : 1e9 / (to.at - from.at);
        ns3::Vector way = to.position - from.position;
        return {way.x * perSecond, way.y * perSecond, way.z * perSecond};
    }

    void DoSetPosition(const ns3::Vector&) override
    {
        NS_FATAL_ERROR("the scenario moves the nodes, so a program cannot set their positions");
    }

    int m_node;
    std::vector<Knot> m_knots;
    const LockstepSimulator& m_simulator;
    mutable size_t m_passed = 0;
    mutable Knot m_known = {-1, {}};
};

} // namespace electsim
