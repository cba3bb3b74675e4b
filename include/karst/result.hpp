#pragma once

#include <cassert>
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
    Result() = default;
    /// A success.
    Result(T value) : state_(std::move(value)) {}
    /// A failure.
    Result(Error error) : state_(std::move(error)) {}

    /// Whether the call worked, whatever its answer is.
    bool ok() const { return state_.index() == 0; }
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
        return &std::get<0>(state_);
    }
    /// The value of a success.
    const T* operator->() const {
        assert(ok());
        return &std::get<0>(state_);
    }
    /// The reason for a failure.
    const Error& error() const {
        assert(!ok());
        return std::get<1>(state_);
    }

private:
    std::variant<T, Error> state_;
};

}  // namespace karst
