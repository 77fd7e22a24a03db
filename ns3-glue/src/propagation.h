// The built-in radio's propagation: ns-3's models, with the power that gives the scenario's range.
#pragma once

#include "setup.h"

#include <ns3/config.h>
#include <ns3/constant-position-mobility-model.h>
#include <ns3/double.h>
#include <ns3/pointer.h>
#include <ns3/propagation-loss-model.h>

#include <cmath>

namespace electsim
{

// Shows a model nothing but the distance. Two-ray would take a trace's altitude for the height
// of the antenna, and the range would then differ from place to place.
class PathLoss : public ns3::PropagationLossModel
{
  public:
    explicit PathLoss(const Setup& setup)
    {
        if (setup.propagation == "two-ray")
        {
            m_model = ns3::CreateObject<ns3::TwoRayGroundPropagationLossModel>();
        }
        else if (setup.propagation == "free-space")
        {
            m_model = ns3::CreateObject<ns3::FriisPropagationLossModel>();
        }
        else
        {
            m_model = ns3::CreateObject<ns3::LogDistancePropagationLossModel>();
        }
    }

    double LossDb(double metres) const
    {
        m_there->SetPosition({metres, 0, 0});
        return -m_model->CalcRxPower(0, m_here, m_there);
    }

    // Returns a distance beyond which the loss is always greater than the one given.
    double DistanceAt(double lossDb) const
    {
        double metres = 1e-3;
        while (LossDb(metres) <= lossDb && std::isfinite(metres))
        {
            metres *= 1.01;
        }
        return metres;
    }

  private:
    double DoCalcRxPower(double txDbm,
                         ns3::Ptr<ns3::MobilityModel> a,
                         ns3::Ptr<ns3::MobilityModel> b) const override
    {
        return txDbm - LossDb(a->GetDistanceFrom(b));
    }

    int64_t DoAssignStreams(int64_t) override
    {
        return 0;
    }

    ns3::Ptr<ns3::PropagationLossModel> m_model;
    ns3::Ptr<ns3::MobilityModel> m_here = ns3::CreateObject<ns3::ConstantPositionMobilityModel>();
    ns3::Ptr<ns3::MobilityModel> m_there = ns3::CreateObject<ns3::ConstantPositionMobilityModel>();
};

inline void
SetDefault(const std::string& name, double value)
{
    ns3::Config::SetDefault("ns3::" + name, ns3::DoubleValue(value));
}

// Everything is set as a default, so that the scenario's attributes can replace it.
inline void
SetPropagationDefaults(const Setup& setup)
{
    constexpr double ANTENNA_METRES = 1.5;
    // The models are flat up close, and that must end short of the range.
    double near = std::min(1.0, setup.range / 100);
    SetDefault("TwoRayGroundPropagationLossModel::Frequency", setup.hertz);
    SetDefault("TwoRayGroundPropagationLossModel::HeightAboveZ", ANTENNA_METRES);
    SetDefault("TwoRayGroundPropagationLossModel::MinDistance", near / 2);
    SetDefault("FriisPropagationLossModel::Frequency", setup.hertz);
    SetDefault("LogDistancePropagationLossModel::Exponent", setup.exponent);
    SetDefault("LogDistancePropagationLossModel::ReferenceDistance", near);
    if (setup.nakagamiM > 0)
    {
        for (std::string shape : {"m0", "m1", "m2"})
        {
            SetDefault("NakagamiPropagationLossModel::" + shape, setup.nakagamiM);
        }
    }
}

// The true graph includes pairs exactly at the range, so rounding must not exclude them.
inline double
TxPowerDbm(const Setup& setup)
{
    constexpr double ROUNDING_DB = 1e-9;
    return setup.sensitivityDbm + ns3::CreateObject<PathLoss>(setup)->LossDb(setup.range) +
           ROUNDING_DB;
}

// Chains shadowing and fading behind the path loss. Both are drawn anew for each frame and
// receiver.
inline ns3::Ptr<PathLoss>
CreatePropagation(const Setup& setup)
{
    auto path = ns3::CreateObject<PathLoss>(setup);
    ns3::Ptr<ns3::PropagationLossModel> last = path;
    if (setup.shadowingDb > 0)
    {
        auto normal = ns3::CreateObject<ns3::NormalRandomVariable>();
        normal->SetAttribute("Variance", ns3::DoubleValue(setup.shadowingDb * setup.shadowingDb));
        last = ns3::CreateObject<ns3::RandomPropagationLossModel>();
        last->SetAttribute("Variable", ns3::PointerValue(normal));
        path->SetNext(last);
    }
    if (setup.nakagami)
    {
        last->SetNext(ns3::CreateObject<ns3::NakagamiPropagationLossModel>());
    }
    return path;
}

// Returns a gain that shadowing and fading together pass less than twice in a thousand frames.
// Even then the signal is below the noise: to be received it needs at least 19 dB more.
inline double
RareGainDb(const Setup& setup)
{
    return 4 * setup.shadowingDb + (setup.nakagami ? 10 : 0);
}

} // namespace electsim
