// What the scenario says about the radio. setup.go writes it in the same order.
#pragma once

#include "pipe.h"

#include <ns3/vector.h>

#include <vector>

namespace electsim
{

// Times are nanoseconds throughout, which is ns-3's default resolution.
using Nanos = int64_t;
constexpr Nanos NEVER = INT64_MAX;

struct Knot
{
    Nanos at;
    ns3::Vector position;
};

struct Attribute
{
    std::string name;
    std::string value;
};

struct Setup
{
    explicit Setup(Pipe& pipe)
    {
        pipe.Receive();
        run = pipe.ReadInteger();
        lookahead = pipe.ReadInteger();
        for (bool* flag : {&stock, &linksGiven, &rtsCts, &nakagami, &signals})
        {
            *flag = pipe.ReadInteger();
        }
        for (std::string* text : {&capture, &standard, &dataMode, &controlMode, &propagation})
        {
            *text = pipe.ReadBytes();
        }
        routing = pipe.ReadBytes();
        for (double* value : {&hertz, &sensitivityDbm, &range, &exponent, &shadowingDb, &nakagamiM})
        {
            *value = pipe.ReadFloat();
        }
        attributes.resize(pipe.ReadInteger());
        for (Attribute& attribute : attributes)
        {
            attribute = {pipe.ReadBytes(), pipe.ReadBytes()};
        }
        tracks.resize(pipe.ReadInteger());
        for (std::vector<Knot>& track : tracks)
        {
            track.resize(pipe.ReadInteger());
            for (Knot& knot : track)
            {
                knot = {pipe.ReadInteger(), {pipe.ReadFloat(), pipe.ReadFloat(), pipe.ReadFloat()}};
            }
        }
    }

    uint64_t run;
    Nanos lookahead;
    bool stock, linksGiven, rtsCts, nakagami;
    // Whether receptions are reported with their strength.
    bool signals;
    std::string capture, standard, dataMode, controlMode, propagation;
    // Empty, aodv or olsr.
    std::string routing;
    double hertz, sensitivityDbm, range, exponent, shadowingDb, nakagamiM;
    std::vector<Attribute> attributes;
    std::vector<std::vector<Knot>> tracks;
};

} // namespace electsim
