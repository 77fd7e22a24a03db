// The bridge's commands, and their wait for their time. remote.go writes them.
#pragma once

#include "setup.h"

#include <map>

namespace electsim
{

enum class Request
{
    SEND,
    POWER,
    LINK,
    LOSS,
    MOVE,
    // Each of the rest is a question, which ends a request.
    ADVANCE,
    SAMPLE,
    CLOSE,
};

enum class FrameClass
{
    MESSAGE,
    HELLO,
    BACKGROUND,
    ROUTED,
    ROUTING,
    TRAFFIC,
};

constexpr int EVERYONE = -1;

struct Command
{
    Command(Request kind, uint64_t serial, Pipe& pipe)
        : kind(kind),
          serial(serial),
          node(pipe.ReadInteger())
    {
        if (kind == Request::SEND || kind == Request::LINK)
        {
            peer = pipe.ReadInteger();
        }
        if (kind == Request::SEND)
        {
            frameClass = static_cast<FrameClass>(pipe.ReadInteger());
            tag = pipe.ReadInteger();
            data = pipe.ReadBytes();
        }
        else if (kind == Request::LOSS)
        {
            probability = pipe.ReadFloat();
        }
        else if (kind == Request::MOVE)
        {
            position.x = pipe.ReadFloat();
            position.y = pipe.ReadFloat();
            position.z = pipe.ReadFloat();
        }
        else
        {
            on = pipe.ReadInteger();
        }
    }

    Request kind;
    // Counts commands in the order given, from 1.
    uint64_t serial;
    int node;
    int peer = EVERYONE;
    bool on = false;
    double probability = 0;
    ns3::Vector position;
    FrameClass frameClass = FrameClass::MESSAGE;
    int64_t tag = 0;
    std::string data;
};

// A multimap keeps the commands of one instant in the order given.
using Agenda = std::multimap<Nanos, Command>;

} // namespace electsim
