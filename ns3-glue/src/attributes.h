// The scenario's radio.attributes: defaults such as ns3::WifiPhy::RxNoiseFigure, and Config paths.
#pragma once

#include "setup.h"

#include <ns3/config.h>
#include <ns3/string.h>
#include <ns3/txop.h>
#include <ns3/wifi-mac.h>
#include <ns3/wifi-net-device.h>
#include <ns3/wifi-phy.h>
#include <ns3/wifi-remote-station-manager.h>

#include <exception>
#include <functional>

namespace electsim
{

class Attributes
{
  public:
    Attributes(const Setup& setup, Pipe& pipe)
        : m_all(setup.attributes),
          m_pipe(pipe)
    {
    }

    // Call it before anything is created.
    void SetDefaults()
    {
        for (const Attribute& attribute : m_all)
        {
            if (IsPath(attribute))
            {
                continue;
            }
            auto [type, info] = Find(attribute);
            std::string name = type.GetName() + "::" + info.name;
            std::string kind = info.checker->HasUnderlyingTypeInformation()
                                   ? info.checker->GetUnderlyingTypeInformation()
                                   : info.checker->GetValueTypeName();
            Try(attribute, "cannot be \"" + attribute.value + "\"; it takes " + kind, [&] {
                return ns3::Config::SetDefaultFailSafe(name, ns3::StringValue(attribute.value));
            });
        }
    }

    // Helpers and standards overwrite some defaults, such as the slot and the contention window.
    void Restore(const ns3::WifiNetDevice& device)
    {
        const ns3::Ptr<ns3::Object> parts[] = {device.GetPhy(),
                                               device.GetMac()->GetTxop(),
                                               device.GetRemoteStationManager()};
        for (const Attribute& attribute : m_all)
        {
            if (IsPath(attribute))
            {
                continue;
            }
            auto [type, info] = Find(attribute);
            for (const auto& part : parts)
            {
                if (part && (part->GetInstanceTypeId() == type ||
                             part->GetInstanceTypeId().IsChildOf(type)))
                {
                    part->SetAttribute(info.name, ns3::StringValue(attribute.value));
                }
            }
        }
    }

    // Call it once the devices exist.
    void SetPaths()
    {
        for (const Attribute& attribute : m_all)
        {
            if (IsPath(attribute))
            {
                Try(attribute, "matches no attribute that can be \"" + attribute.value + "\"", [&] {
                    return ns3::Config::SetFailSafe(attribute.name,
                                                    ns3::StringValue(attribute.value));
                });
            }
        }
    }

  private:
    static bool IsPath(const Attribute& attribute)
    {
        return attribute.name.rfind('/', 0) == 0;
    }

    // Even ns-3's fail-safe calls terminate the program over a value that they cannot parse.
    void Try(const Attribute& attribute,
             const std::string& reason,
             const std::function<bool()>& set)
    {
        static std::function<void()> refuse;
        refuse = [&] { Refuse(attribute, reason); };
        std::terminate_handler usual = std::set_terminate([] { refuse(); });
        if (!set())
        {
            refuse();
        }
        std::set_terminate(usual);
    }

    // Returns the class that declares an attribute, which may be a parent of the one named.
    std::pair<ns3::TypeId, ns3::TypeId::AttributeInformation> Find(const Attribute& attribute)
    {
        size_t split = attribute.name.rfind("::");
        std::string typeName = attribute.name.substr(0, split), known;
        ns3::TypeId type;
        if (split == std::string::npos || !ns3::TypeId::LookupByNameFailSafe(typeName, &type))
        {
            Refuse(attribute,
                   "names no class of this ns-3; write it like ns3::WifiPhy::RxNoiseFigure");
        }
        for (; type.HasParent(); type = type.GetParent())
        {
            for (size_t i = 0; i < type.GetAttributeN(); i++)
            {
                ns3::TypeId::AttributeInformation info = type.GetAttribute(i);
                if (info.supportLevel == ns3::TypeId::SupportLevel::OBSOLETE ||
                    !info.accessor->HasSetter())
                {
                    continue;
                }
                if (info.name == attribute.name.substr(split + 2))
                {
                    return {type, info};
                }
                known += " " + info.name;
            }
        }
        Refuse(attribute,
               "is not an attribute that can be set; " + typeName + " has" +
                   (known.empty() ? " none" : known));
    }

    [[noreturn]] void Refuse(const Attribute& attribute, const std::string& reason)
    {
        m_pipe.Refuse("radio.attributes: " + attribute.name + " " + reason);
    }

    const std::vector<Attribute>& m_all;
    Pipe& m_pipe;
};

} // namespace electsim
