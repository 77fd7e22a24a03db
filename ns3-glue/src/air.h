// Decides how strongly each transmission reaches each node.
//
// Cuts, given links and power switches all act here, as loss between pairs. ns-3's own off and
// sleep modes are not used, because they can abort or leave a node deaf.
#pragma once

#include "loss-ledger.h"
#include "track-mobility.h"

#include <ns3/address.h>
#include <ns3/propagation-loss-model.h>

#include <set>

namespace electsim
{

class Air
{
  public:
    static constexpr double SILENCE_DBM = -1000;

    struct Place
    {
        ns3::Ptr<TrackMobility> mobility;
        ns3::Address address;
        bool on = false;
        // The weakest signal that the node's PHY would try to receive.
        double thresholdDbm = 0;
        // The nodes that are open to this one where links are given, and else those that are not.
        std::set<int> exceptions;
    };

    explicit Air(const Setup& setup)
        : places(setup.tracks.size()),
          losses(places.size()),
          m_linksGiven(setup.linksGiven),
          m_range(setup.range)
    {
    }

    void SetLink(int a, int b, bool open)
    {
        for (auto [from, to] : {std::pair(a, b), std::pair(b, a)})
        {
            if (open == m_linksGiven)
            {
                places[from].exceptions.insert(to);
            }
            else
            {
                places[from].exceptions.erase(to);
            }
        }
    }

    void Move(int node, const ns3::Vector& position)
    {
        places[node].mobility->JumpTo(position);
        jumps++;
    }

    // Returns the power with which the current transmission arrives.
    double Carry(const ns3::PropagationLossModel& model, double txDbm, int from, int to)
    {
        const Place &sender = places[from], &receiver = places[to];
        if (muted || !receiver.on || (sender.exceptions.count(to) > 0) != m_linksGiven)
        {
            return SILENCE_DBM;
        }
        double dbm =
            m_linksGiven ? LINK_DBM : model.CalcRxPower(txDbm, sender.mobility, receiver.mobility);
        losses.Signal(to,
                      dbm >= receiver.thresholdDbm,
                      SquaredDistance(from, to) <= m_range * m_range);
        return dbm;
    }

    double SquaredDistance(int a, int b) const
    {
        ns3::Vector p = places[a].mobility->Position(), q = places[b].mobility->Position();
        return (p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y) + (p.z - q.z) * (p.z - q.z);
    }

    std::vector<Place> places;
    LossLedger losses;
    // Set for a transmission that a MAC still had in hand when its node was switched off.
    bool muted = false;
    // Counts the moves that the tracks did not foresee.
    uint64_t jumps = 0;

  private:
    // Enough for every rate. All given links are equally strong, so overlapping frames are both
    // lost.
    static constexpr double LINK_DBM = -50;

    bool m_linksGiven;
    double m_range;
};

// Puts the Air in front of a channel's own loss model.
class AirLossModel : public ns3::PropagationLossModel
{
  public:
    AirLossModel(Air& air, ns3::Ptr<ns3::PropagationLossModel> model)
        : m_air(air),
          m_model(model)
    {
    }

  private:
    double DoCalcRxPower(double txDbm,
                         ns3::Ptr<ns3::MobilityModel> a,
                         ns3::Ptr<ns3::MobilityModel> b) const override
    {
        auto from = dynamic_cast<TrackMobility*>(ns3::PeekPointer(a));
        auto to = dynamic_cast<TrackMobility*>(ns3::PeekPointer(b));
        if (from && to)
        {
            return m_air.Carry(*m_model, txDbm, from->Node(), to->Node());
        }
        // The other is a node that a user's own program has added, such as a jammer.
        return from && m_air.muted ? Air::SILENCE_DBM : m_model->CalcRxPower(txDbm, a, b);
    }

    int64_t DoAssignStreams(int64_t stream) override
    {
        return m_model->AssignStreams(stream);
    }

    Air& m_air;
    ns3::Ptr<ns3::PropagationLossModel> m_model;
};

} // namespace electsim
