#pragma once

#include <functional>
#include <string>

#include "simulation/transfer.hpp"

namespace karst::simulation {

/// Work in a copy of this process, which has no threads. Nothing that it does, and no cache that it
/// fills, reaches the original.
class Fork {
public:
    explicit Fork(const std::function<std::string()>& work);
    Fork(const Fork&) = delete;
    Fork& operator=(const Fork&) = delete;
    ~Fork();

    /// What the work gave. Throws a Violation if it threw or died.
    std::string wait();

private:
    int process_ = 0, pipe_ = 0;
};

template <class T>
std::string pack(const T& value) {
    std::string bytes;
    write_value(bytes, value);
    return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
    return read_value<T>(bytes);
}

template <class Work>
auto in_fork(const Work& work) {
    return unpack<decltype(work())>(Fork([&] { return pack(work()); }).wait());
}

}  // namespace karst::simulation
