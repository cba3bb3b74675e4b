#pragma once

#include <coroutine>
#include <exception>
#include <utility>
#include <variant>

namespace karst::detail {

/// A long computation that is made a slice at a time. It is a coroutine that says `co_yield {}`
/// wherever it may pause, and it may go on on another thread. What it was given by reference must
/// outlast it. One runs another with `for (SlicedTask task = other(); task.step();) co_yield {};`.
class [[nodiscard]] SlicedTask {
public:
    struct Promise {
        SlicedTask get_return_object() { return SlicedTask(Handle::from_promise(*this)); }
        std::suspend_always initial_suspend() const noexcept { return pause; }
        std::suspend_always final_suspend() const noexcept { return pause; }
        std::suspend_always yield_value(std::monostate /*nothing*/) const { return pause; }
        void return_void() const {}
        void unhandled_exception() { failure = std::current_exception(); }

        std::suspend_always pause;
        std::exception_ptr failure;
    };
    using promise_type = Promise;  // NOLINT(readability-identifier-naming): the language's name

    SlicedTask(SlicedTask&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    SlicedTask& operator=(SlicedTask&&) = delete;
    ~SlicedTask() {
        if (handle_) handle_.destroy();
    }

    /// Runs the next slice, and says whether there is more.
    bool step() {
        if (!handle_.done()) handle_.resume();
        if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
        return !handle_.done();
    }

private:
    using Handle = std::coroutine_handle<Promise>;

    explicit SlicedTask(Handle handle) : handle_(handle) {}

    Handle handle_;
};

}  // namespace karst::detail
