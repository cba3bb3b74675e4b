#pragma once

#include <cassert>
#include <new>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace karst {

/// Why a call failed. The values travel on the wire, so new ones go at the end.
enum class ErrorCode {
    invalid_argument,  ///< The message names the field, its value and what would work.
    not_found,         ///< No such name, id or file.
    too_large,         ///< Past a stated limit, which the message names.
    corrupt_data,      ///< A file, a save or a message is damaged or of another kind.
    incompatible,      ///< A save or a peer has another version or another layout.
    io,                ///< The disk, the database or the network failed.
    not_authority,     ///< Only the server changes a client's world.
    out_of_reach,      ///< A digger's aim meets no rock within its reach.
    not_allowed,       ///< A switch, a list of materials or the game's own rule forbids it.
    too_soon,          ///< The digger's interval or rate cap has not passed.
    blocked,           ///< Rock would close on a character, or later changes are in the way.
    no_supply,         ///< The digger has too little supply to build.
    in_use,            ///< Another world or program has the save or the volume.
    lease_lost,        ///< Another world has taken over the volume.
    conflict,          ///< Another world has changed what a conditional write rests on.
    not_loaded,        ///< The ground that the call needs is not in memory, and cannot be read now.
};

/// Why a call failed.
struct Error {
    ErrorCode code = ErrorCode::invalid_argument;  ///< Stable between releases: branch on this.
    std::string message;  ///< For the user or the log. Its wording may change.
};

/// Whether what was asked for has been read from the storage.
enum class Loading {
    waiting,  ///< A worker is reading it. Ask again after the next update.
    ready,    ///< Using it waits for nothing.
};

namespace detail {
template <class T>
inline constexpr bool is_yes_or_no = std::is_same_v<T, bool> || std::is_same_v<T, Loading>;
template <class T>
inline constexpr bool is_yes_or_no<std::optional<T>> = true;
}  // namespace detail

/// A value or the reason that there is none. A call that fails has changed nothing.
template <class T = std::monostate>
class [[nodiscard]] Result {
public:
    /// A success, with the value's default.
    Result()
        requires std::is_default_constructible_v<T>
        : value_(), ok_(true) {}
    /// A success.
    Result(T value) : value_(std::move(value)), ok_(true) {}
    /// A failure.
    Result(Error error) : error_(std::move(error)), ok_(false) {}

    Result(const Result& other)
        requires std::is_copy_constructible_v<T>
    {
        construct(other);
    }
    Result(Result&& other) noexcept(std::is_nothrow_move_constructible_v<T>) {
        construct(std::move(other));
    }
    Result& operator=(Result other) noexcept {
        destroy();
        construct(std::move(other));
        return *this;
    }  ///< Copies or moves.
    ~Result() { destroy(); }

    /// Whether the call worked, whatever its answer is.
    bool ok() const { return ok_; }
    /// The same as `ok`.
    explicit operator bool() const& { return ok(); }
    /// `if (world.ray(r))` would be true on a miss, so it does not compile. Name the result, and
    /// test both it and its value: `if (hit && *hit)`.
    explicit operator bool() const&&
        requires detail::is_yes_or_no<T>
    = delete;

    /// The value of a success.
    T& operator*() & { return *operator->(); }
    /// The value of a success.
    const T& operator*() const& { return *operator->(); }
    /// Moves the value out of a success.
    T operator*() && { return std::move(*operator->()); }
    /// The value of a success.
    T* operator->() {
        assert(ok());
        return &value_;
    }
    /// The value of a success.
    const T* operator->() const {
        assert(ok());
        return &value_;
    }
    /// The reason for a failure.
    const Error& error() const {
        assert(!ok());
        return error_;
    }

private:
    template <class Other>
    void construct(Other&& other) {
        ok_ = other.ok_;
        if (ok_)
            new (&value_) T(std::forward<Other>(other).value_);
        else
            new (&error_) Error(std::forward<Other>(other).error_);
    }
    void destroy() {
        if (ok_)
            value_.~T();
        else
            error_.~Error();
    }

    // A std::variant here would add a tenth to the time that a file takes to compile.
    union {
        T value_;      ///< @private
        Error error_;  ///< @private
    };
    bool ok_;
};

}  // namespace karst
