#include "model_readers.hpp"

#ifdef _WIN32

namespace karst::formats {

Result<SkinFile> read_in_child(std::size_t /*file_bytes*/,
                               const std::function<Result<SkinFile>()>& read) {
    return read();
}

}  // namespace karst::formats

#else

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "disk/atomic_file.hpp"

namespace karst::formats {
namespace {

/// Carries values through a pipe, in either direction.
class Pipe {
public:
    Pipe(int handle, bool is_writing) : handle_(handle), is_writing_(is_writing) {}
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() { close(handle_); }

    /// Gives whether all of it has passed.
    bool carry(bool& is_read, Error& error, SkinFile& file) {
        carry(is_read);
        carry(error.code);
        carry_all(error.message);
        carry_all(file.mesh.positions);
        carry_all(file.mesh.indices);
        carry_all(file.skin.vertices);
        carry_all(file.skin.indices);
        carry_all(file.skin.triangle_finishes);
        carry_size(file.warnings);
        for (std::string& warning : file.warnings) carry_all(warning);
        carry_size(file.skin.finishes);
        for (Finish& finish : file.skin.finishes) carry(finish);
        return is_sound_;
    }

private:
    void carry(Finish& finish) {
        carry_all(finish.name);
        carry(finish.colour);
        // Finishes share images, which the child's addresses tell apart.
        auto address = reinterpret_cast<std::uintptr_t>(finish.image.get());
        carry(address);
        const auto [known, is_new] = images_.try_emplace(address, finish.image);
        if (is_new && address != 0) {
            Bytes image = finish.image ? *finish.image : Bytes();
            carry_all(image);
            known->second = std::make_shared<const Bytes>(std::move(image));
        }
        finish.image = known->second;
    }

    template <class Value>
    void carry(Value& value) {
        carry_bytes(&value, sizeof value);
    }

    template <class Values>
    void carry_size(Values& values) {
        std::uint32_t size = static_cast<std::uint32_t>(values.size());
        carry(size);
        values.resize(is_sound_ ? size : 0);
    }

    template <class Values>
    void carry_all(Values& values) {
        carry_size(values);
        carry_bytes(values.data(), values.size() * sizeof values[0]);
    }

    void carry_bytes(void* data, std::size_t size) {
        for (std::span rest(static_cast<char*>(data), size); !rest.empty() && is_sound_;) {
            const ssize_t count = is_writing_ ? write(handle_, rest.data(), rest.size())
                                              : read(handle_, rest.data(), rest.size());
            is_sound_ = count > 0 || (count < 0 && errno == EINTR);
            if (count > 0) rest = rest.subspan(count);
        }
    }

    int handle_;
    bool is_writing_, is_sound_ = true;
    std::map<std::uintptr_t, std::shared_ptr<const Bytes>> images_;
};

struct Caps {
    explicit Caps(std::size_t file_bytes)
        : seconds(static_cast<unsigned>(20 + (file_bytes >> 20))),
          megabytes(2048 + 32 * (file_bytes >> 20)) {}

    unsigned seconds;
    std::size_t megabytes;
};

void confine(const Caps& caps) {
    // The parent's handlers would take a crash here for their own.
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    for (const int number : {SIGALRM, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE})
        static_cast<void>(std::signal(number, SIG_DFL));
    std::set_new_handler(nullptr);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    alarm(caps.seconds);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    if (rlim_t pages = 0; std::ifstream("/proc/self/statm") >> pages) {
        const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + (rlim_t{caps.megabytes} << 20);
        const rlimit memory{bytes, bytes};
        setrlimit(RLIMIT_AS, &memory);
    }
}

Result<SkinFile> read_confined(const Caps& caps, const std::function<Result<SkinFile>()>& read) {
    confine(caps);
    try {
        return read();
    } catch (const std::bad_alloc&) {
        return Error{ErrorCode::too_large, "it is damaged, or needs more than the limit of " +
                                               std::to_string(caps.megabytes) + " MB"};
    }
}

[[noreturn]] void run_child(int handle, const Caps& caps,
                            const std::function<Result<SkinFile>()>& read) noexcept {
    Result<SkinFile> outcome = read_confined(caps, read);
    bool is_read = outcome.ok();
    Error error = is_read ? Error{} : outcome.error();
    SkinFile file = is_read ? *std::move(outcome) : SkinFile{};
    Pipe(handle, true).carry(is_read, error, file);
    _exit(0);
}

}  // namespace

Result<SkinFile> read_in_child(std::size_t file_bytes,
                               const std::function<Result<SkinFile>()>& read) {
    const Caps caps(file_bytes);
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return disk::last_error();
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    const pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        run_child(ends[1], caps, read);
    }
    Error error = disk::last_error();
    close(ends[1]);
    bool is_read = false;
    SkinFile file;
    Pipe from_child(ends[0], false);
    if (child < 0) return error;
    const bool is_whole = from_child.carry(is_read, error, file);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (is_whole) return is_read ? Result<SkinFile>(std::move(file)) : error;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return damaged("it is damaged, or takes more than the limit of " +
                       std::to_string(caps.seconds) + " s to read");
    return damaged("it is damaged so that its reader crashes");
}

}  // namespace karst::formats

#endif
