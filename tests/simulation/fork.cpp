#include "simulation/fork.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <system_error>

#include "simulation/violation.hpp"

namespace karst::simulation {
namespace {

constexpr char value_mark = 'v', violation_mark = '!';

std::string reply_of(const std::function<std::string()>& work) {
    try {
        return value_mark + work();
    } catch (const Violation& violation) {
        return violation_mark + pack(violation);
    } catch (const std::exception& exception) {
        return violation_mark + pack(Violation{"a sound call succeeds", exception.what()});
    }
}

[[noreturn]] void send_and_exit(int pipe, std::string_view reply) {
    std::cout.flush();
    while (!reply.empty()) {
        const ssize_t sent = write(pipe, reply.data(), reply.size());
        if (sent < 0) _exit(1);
        reply.remove_prefix(sent);
    }
    _exit(0);
}

}  // namespace

Fork::Fork(const std::function<std::string()>& work) {
    std::cout.flush();
    std::array<int, 2> ends{};
    const unsigned seconds_left = alarm(0);
    process_ = pipe(ends.data()) == 0 ? fork() : -1;
    if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
    alarm(seconds_left);  // A copy would not inherit it, and could hang for good.
    if (process_ == 0) send_and_exit(ends[1], reply_of(work));
    close(ends[1]);
    pipe_ = ends[0];
}

Fork::~Fork() { close(pipe_); }

std::string Fork::wait() {
    std::string reply;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(pipe_, buffer.data(), buffer.size())) > 0;)
        reply.append(buffer.data(), size);
    int status = 0;
    waitpid(process_, &status, 0);
    require(!WIFSIGNALED(status), "the program neither crashes nor hangs",
            strsignal(WTERMSIG(status)));
    require(WEXITSTATUS(status) == 0 && !reply.empty(), "the program does not exit",
            "status " + std::to_string(WEXITSTATUS(status)));
    if (reply[0] == violation_mark) throw unpack<Violation>(reply.substr(1));
    return reply.substr(1);
}

}  // namespace karst::simulation
