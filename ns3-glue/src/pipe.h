// The pipes to the Go side. codec.go describes the format.
#pragma once

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <sys/time.h>
#include <unistd.h>

namespace electsim
{

class Pipe
{
  public:
    static constexpr int REQUESTS = 3;
    static constexpr int REPLIES = 4;
    static constexpr int PULSES = 5;

    Pipe()
    {
        StartPulse();
    }

    // Waits for the next request.
    void Receive()
    {
        m_filled = 0;
        Fill(SIZE_BYTES);
        uint32_t size;
        std::memcpy(&size, m_request.data(), SIZE_BYTES);
        Fill(SIZE_BYTES + size);
        m_position = SIZE_BYTES;
    }

    int64_t ReadInteger()
    {
        return Read<int64_t>();
    }

    double ReadFloat()
    {
        return Read<double>();
    }

    std::string ReadBytes()
    {
        size_t size = ReadInteger();
        m_position += size;
        return m_request.substr(m_position - size, size);
    }

    template <class... Integers>
    void WriteIntegers(Integers... integers)
    {
        const int64_t values[] = {static_cast<int64_t>(integers)...};
        m_reply.append(reinterpret_cast<const char*>(values), sizeof values);
    }

    void WriteFloat(double value)
    {
        m_reply.append(reinterpret_cast<const char*>(&value), sizeof value);
    }

    void WriteBytes(std::string_view bytes)
    {
        WriteIntegers(bytes.size());
        m_reply.append(bytes);
    }

    // Sends what has been written as one reply.
    void Reply()
    {
        uint32_t size = m_reply.size() - SIZE_BYTES;
        std::memcpy(m_reply.data(), &size, SIZE_BYTES);
        for (size_t sent = 0; sent < m_reply.size();)
        {
            sent += Transferred(write(REPLIES, m_reply.data() + sent, m_reply.size() - sent));
        }
        m_reply.resize(SIZE_BYTES);
    }

    // Answers the setup with what the user has to change, and ends the program.
    [[noreturn]] void Refuse(const std::string& reason)
    {
        WriteBytes(reason);
        Reply();
        std::_Exit(EXIT_FAILURE);
    }

  private:
    static constexpr size_t SIZE_BYTES = sizeof(uint32_t);

    // The timer runs on processor time, so pulses show work being done, however slowly.
    static void StartPulse()
    {
        struct sigaction action = {};
        action.sa_handler = [](int) { Transferred(write(PULSES, "", 1)); };
        action.sa_flags = SA_RESTART;
        sigaction(SIGPROF, &action, nullptr);
        const timeval period = {0, 20'000};
        const itimerval timer = {period, period};
        setitimer(ITIMER_PROF, &timer, nullptr);
        raise(SIGPROF);
    }

    // A pipe fails only when electsim is gone, or was never there.
    static size_t Transferred(ssize_t result)
    {
        if (result <= 0)
        {
            constexpr std::string_view hint = "this program works only when electsim runs it\n";
            [[maybe_unused]] ssize_t written = write(STDERR_FILENO, hint.data(), hint.size());
            std::_Exit(EXIT_FAILURE);
        }
        return result;
    }

    // One request is on its way at a time, so reading ahead never takes part of another.
    void Fill(size_t size)
    {
        if (m_request.size() < size)
        {
            m_request.resize(size);
        }
        while (m_filled < size)
        {
            m_filled +=
                Transferred(read(REQUESTS, &m_request[m_filled], m_request.size() - m_filled));
        }
    }

    template <class Value>
    Value Read()
    {
        Value value;
        std::memcpy(&value, &m_request[m_position], sizeof value);
        m_position += sizeof value;
        return value;
    }

    std::string m_request = std::string(1 << 16, '\0');
    size_t m_filled = 0;
    size_t m_position = 0;
    std::string m_reply = std::string(SIZE_BYTES, '\0');
};

} // namespace electsim
