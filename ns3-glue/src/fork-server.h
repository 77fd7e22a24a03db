// Lets one process serve all the runs of a campaign, each in a fork of itself. ns-3's libraries are
// then loaded once, and lie at the same addresses in every run, which keeps the processor's caches
// warm when it turns from one run to another. A fork starts from the state that `main` began with,
// so no run can affect another. forkserver.go is the other end.
#pragma once

#include "pipe.h"

#include <array>
#include <cstdio>
#include <sys/socket.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#endif

namespace electsim
{

class ForkServer
{
  public:
    // Returns in a new fork for each run that electsim asks for, and ends once it asks no more.
    static void Serve()
    {
#ifdef __linux__
        // A run that is woken then waits until electsim has woken the others too.
        const sched_param none = {};
        sched_setscheduler(0, SCHED_BATCH, &none);
#endif
        for (Files files; Receive(files);)
        {
            if (Fork() == 0)
            {
                Supervise(files);
                return;
            }
            for (int file : files)
            {
                close(file);
            }
            while (waitpid(-1, nullptr, WNOHANG) > 0)
            {
            }
        }
        while (wait(nullptr) > 0)
        {
        }
        std::_Exit(EXIT_SUCCESS);
    }

  private:
    static constexpr int SOCKET = 3;

    // The ends of pipes that come with each request.
    enum File
    {
        REQUESTS,
        REPLIES,
        PULSES,
        OUTPUT,
        STATUS,
        COUNT,
    };

    using Files = std::array<int, COUNT>;

    static bool Receive(Files& files)
    {
        char byte;
        iovec data = {&byte, 1};
        alignas(cmsghdr) char control[CMSG_SPACE(sizeof files)];
        msghdr message = {};
        message.msg_iov = &data;
        message.msg_iovlen = 1;
        message.msg_control = control;
        message.msg_controllen = sizeof control;
        if (recvmsg(SOCKET, &message, 0) != 1 || (message.msg_flags & MSG_CTRUNC))
        {
            return false;
        }
        std::memcpy(files.data(), CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof files);
        return true;
    }

    // The child dies with its parent, as the server does with electsim.
    static pid_t Fork()
    {
        [[maybe_unused]] const pid_t parent = getpid();
        pid_t child = fork();
        if (child < 0)
        {
            std::perror("forking ns-3 for a run");
            std::_Exit(EXIT_FAILURE);
        }
#ifdef __linux__
        if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        {
            std::_Exit(EXIT_FAILURE);
        }
#endif
        return child;
    }

    // Only a parent can learn how a process ended, so each run has a parent of its own that waits
    // for it. electsim reads two numbers from STATUS: the process group of the two, and at the end
    // the run's wait status. This returns in the run.
    static void Supervise(const Files& files)
    {
        setpgid(0, 0);
        dup2(files[OUTPUT], STDOUT_FILENO);
        dup2(files[OUTPUT], STDERR_FILENO);
        pid_t run = Fork();
        if (run == 0)
        {
            Tell(files[STATUS], getpgrp());
            // Received descriptors ascend from SOCKET, so none is overwritten before its turn.
            dup2(files[REQUESTS], Pipe::REQUESTS);
            dup2(files[REPLIES], Pipe::REPLIES);
            dup2(files[PULSES], Pipe::PULSES);
            return;
        }
        close(SOCKET);
        int status = 0;
        if (waitpid(run, &status, 0) == run)
        {
            Tell(files[STATUS], status);
        }
        std::_Exit(EXIT_SUCCESS);
    }

    static void Tell(int file, int32_t number)
    {
        if (write(file, &number, sizeof number) < 0)
        {
            std::_Exit(EXIT_FAILURE);
        }
    }
};

} // namespace electsim
