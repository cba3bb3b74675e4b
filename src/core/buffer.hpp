#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

namespace karst::detail {

/// An array that, unlike a vector, spends no time clearing what its owner is about to write.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : memory_(::operator new(size * sizeof(T))) {}

    T* data() { return static_cast<T*>(memory_.get()); }

private:
    struct Free {
        void operator()(void* memory) const { ::operator delete(memory); }
    };

    std::unique_ptr<void, Free> memory_;
};

}  // namespace karst::detail
