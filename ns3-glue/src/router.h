// What a Station and its routing protocol know of each other. routing.h has the protocols, and is
// compiled only for runs that use them, since loading their libraries would slow every start.
#pragma once

#include "label.h"

namespace electsim
{

// One hop on the air, and the way up to the bridge.
class RouterHost
{
  public:
    virtual ~RouterHost() = default;
    // The label's serial is the host's to give.
    virtual void SendHop(ns3::Ptr<ns3::Packet> packet, Label label) = 0;
    virtual void Deliver(const ns3::Packet& packet, const Label& label) = 0;
};

// One life of a node's routing protocol. A crash destroys it, with all that it knew.
class Router
{
  public:
    static constexpr uint16_t IP_ETHERTYPE = 0x0800;

    virtual ~Router() = default;
    // Takes a frame of the bridge's to its destination.
    virtual void Send(ns3::Ptr<ns3::Packet> packet, const Label& label) = 0;
    virtual void Receive(ns3::Ptr<const ns3::Packet> packet, const Label& hop) = 0;
    // The MAC has given a hop up after its retries.
    virtual void HopFailed(const Label& hop) = 0;
};

} // namespace electsim
