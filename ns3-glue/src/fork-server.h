// Lets one process serve run after run, each in a fork of itself, so that ns-3's libraries are
// loaded only once. A fork starts from the state that `main` began with, so no run can affect
// another. warm.go is the other end.
#pragma once

#include "pipe.h"

#include <cstdio>
#include <poll.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace electsim
{

// Ends this process in the way that its fork ended, so that electsim can name the cause.
[[noreturn]] inline void
EndLike(int status)
{
    if (WIFSIGNALED(status))
    {
        std::signal(WTERMSIG(status), SIG_DFL);
        std::raise(WTERMSIG(status));
    }
    std::_Exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

// Returns in a new fork whenever a run's setup arrives. The forks use the same pipes in turn, so
// the server ends with the first run that fails: the pipes may hold half a message.
inline void
ForkForEachRun()
{
    [[maybe_unused]] const pid_t server = getpid();
    for (pollfd setup = {Pipe::REQUESTS, POLLIN, 0};
         poll(&setup, 1, -1) == 1 && (setup.revents & POLLIN);)
    {
        pid_t run = fork();
        if (run == 0)
        {
#ifdef __linux__
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            if (getppid() != server)
            {
                std::_Exit(EXIT_FAILURE);
            }
#endif
            return;
        }
        int status = 0;
        if (run < 0 || waitpid(run, &status, 0) < 0)
        {
            std::perror("forking ns-3 for a run");
            std::_Exit(EXIT_FAILURE);
        }
        if (status != 0)
        {
            EndLike(status);
        }
    }
    std::_Exit(EXIT_SUCCESS);
}

} // namespace electsim
