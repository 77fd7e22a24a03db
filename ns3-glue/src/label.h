// What travels with a frame without taking room on the air.
#pragma once

#include "command.h"

#include <ns3/packet.h>
#include <ns3/tag.h>

#include <optional>

namespace electsim
{

struct Label
{
    // The hops of a routing protocol, which no command sends, are numbered from here.
    static constexpr uint64_t FIRST_HOP = uint64_t{1} << 63;

    // The serial of the command that sent the frame.
    uint64_t serial;
    int64_t tag;
    int from;
    int to;
    FrameClass frameClass;
    // Where a routed frame is going in the end.
    int destination;

    bool IsHop() const
    {
        return serial >= FIRST_HOP;
    }

    // Whether the frame is a cost of the election, and not a load beside it.
    bool ServesElection() const
    {
        return frameClass != FrameClass::BACKGROUND && frameClass != FrameClass::TRAFFIC;
    }
};

// It is a byte tag because those survive fragmentation.
class LabelTag : public ns3::Tag
{
  public:
    static ns3::TypeId GetTypeId()
    {
        static ns3::TypeId id = ns3::TypeId("electsim::LabelTag").SetParent<ns3::Tag>();
        return id;
    }

    static void Attach(const ns3::Packet& packet, const Label& label)
    {
        LabelTag tag;
        tag.m_label = label;
        packet.AddByteTag(tag);
    }

    // Control frames have no label, nor has the traffic of a user's own program.
    static std::optional<Label> Of(const ns3::Packet& packet)
    {
        LabelTag tag;
        return packet.FindFirstMatchingByteTag(tag) ? std::optional(tag.m_label) : std::nullopt;
    }

    ns3::TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return sizeof m_label;
    }

    void Serialize(ns3::TagBuffer buffer) const override
    {
        buffer.Write(reinterpret_cast<const uint8_t*>(&m_label), sizeof m_label);
    }

    void Deserialize(ns3::TagBuffer buffer) override
    {
        buffer.Read(reinterpret_cast<uint8_t*>(&m_label), sizeof m_label);
    }

    void Print(std::ostream& out) const override
    {
        out << "frame " << m_label.serial << " of node " << m_label.from;
    }

  private:
    Label m_label = {};
};

} // namespace electsim
