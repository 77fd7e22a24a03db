// Works out, once for each transmission, what clear-receptions.h has to know of it.
#pragma once

#include "label.h"

#include <ns3/llc-snap-header.h>
#include <ns3/phy-entity.h>
#include <ns3/table-based-error-rate-model.h>
#include <ns3/wifi-phy.h>
#include <ns3/wifi-ppdu.h>
#include <ns3/wifi-psdu.h>
#include <ns3/wifi-utils.h>

#include <array>
#include <limits>

namespace electsim
{

struct ClearFrame : ns3::SimpleRefCount<ClearFrame>
{
    static constexpr size_t STAGES = 5;

    ns3::Ptr<const ns3::WifiPsdu> psdu;
    ns3::Mac48Address addressee;
    ns3::WifiTxVector txVector;
    // Whether it keeps those who overhear it off the air until its ACK has come.
    bool setsNav;
    // These are set for a broadcast.
    std::optional<Label> label;
    std::string data;
    // From this ratio of signal to noise and interference, a reception cannot fail.
    double sureSnr;
    // After the arrival, the times of a PHY's events: the arrival itself, and the ends of preamble
    // detection, preamble, header and payload.
    std::array<Nanos, STAGES> stages;
};

class ClearFrames
{
  public:
    ns3::Ptr<const ClearFrame> Describe(const ns3::WifiPpdu& ppdu, Nanos duration)
    {
        auto frame = ns3::Create<ClearFrame>();
        frame->psdu = ppdu.GetPsdu();
        frame->addressee = frame->psdu->GetAddr1();
        frame->txVector = ppdu.GetTxVector();
        frame->setsNav = !frame->psdu->GetDuration().IsZero();
        if (frame->addressee.IsBroadcast())
        {
            ReadBroadcast(*frame);
        }
        auto [known, isNew] = m_modes.try_emplace(frame->txVector.GetMode().GetUid());
        if (isNew)
        {
            known->second = Study(frame->txVector);
        }
        const Mode& mode = known->second;
        frame->sureSnr = mode.sureSnr;
        frame->stages = {0, m_detection, mode.preamble, mode.preambleAndHeader, duration};
        return frame;
    }

  private:
    struct Mode
    {
        double sureSnr;
        Nanos preamble;
        Nanos preambleAndHeader;
    };

    static void ReadBroadcast(ClearFrame& frame)
    {
        ns3::Ptr<const ns3::Packet> packet = frame.psdu->GetPayload(0);
        frame.label = LabelTag::Of(*packet);
        frame.data.resize(packet->GetSize());
        packet->CopyData(reinterpret_cast<uint8_t*>(frame.data.data()), frame.data.size());
        frame.data.erase(0, ns3::LLC_SNAP_HEADER_LENGTH);
    }

    static Mode Study(const ns3::WifiTxVector& txVector)
    {
        auto entity = ns3::WifiPhy::GetStaticPhyEntity(txVector.GetModulationClass());
        ns3::WifiMode header = entity->GetSigMode(ns3::WIFI_PPDU_FIELD_NON_HT_HEADER, txVector);
        return {std::max(SureSnr(header, txVector), SureSnr(txVector.GetMode(), txVector)),
                entity->GetDuration(ns3::WIFI_PPDU_FIELD_PREAMBLE, txVector).GetTimeStep(),
                ns3::WifiPhy::CalculatePhyPreambleAndHeaderDuration(txVector).GetTimeStep()};
    }

    // Asks ns-3's own error model down to which SNR it gives every frame a chance of exactly 1.
    static double SureSnr(ns3::WifiMode mode, const ns3::WifiTxVector& txVector)
    {
        constexpr double STEP_DB = 0.25;
        constexpr double HIGHEST_DB = 40;
        // A preamble is detected from 4 dB.
        constexpr double LOWEST_DB = 4.25;
        constexpr uint64_t SHORTEST_BITS = 8;
        constexpr uint64_t LONGEST_BITS = 8 * 2304;
        auto errors = ns3::CreateObject<ns3::TableBasedErrorRateModel>();
        double sure = std::numeric_limits<double>::max();
        for (double db = HIGHEST_DB; db >= LOWEST_DB; db -= STEP_DB)
        {
            double snr = ns3::DbToRatio(db);
            if (errors->GetChunkSuccessRate(mode, txVector, snr, SHORTEST_BITS) < 1 ||
                errors->GetChunkSuccessRate(mode, txVector, snr, LONGEST_BITS) < 1)
            {
                break;
            }
            sure = ns3::DbToRatio(db + STEP_DB / 2); // The margin is for rounding.
        }
        return sure;
    }

    Nanos m_detection = ns3::WifiPhy::GetPreambleDetectionDuration().GetTimeStep();
    std::map<uint32_t, Mode> m_modes;
};

} // namespace electsim
