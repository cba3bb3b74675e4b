#pragma once

#include <cassert>
#include <string>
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
};

/// Branch on the code, show the message.
struct Error {
    ErrorCode code = ErrorCode::invalid_argument;
    std::string message;
};

/// A value or the reason that there is none. A call that fails has changed nothing.
template <class T = std::monostate>
class [[nodiscard]] Result {
public:
    Result() = default;
    Result(T value) : state_(std::move(value)) {}
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    T& operator*() & { return *operator->(); }
    const T& operator*() const& { return *operator->(); }
    T operator*() && { return std::move(*operator->()); }
    T* operator->() {
        assert(*this);
        return &std::get<0>(state_);
    }
    const T* operator->() const {
        assert(*this);
        return &std::get<0>(state_);
    }
    const Error& error() const {
        assert(!*this);
        return std::get<1>(state_);
    }

private:
    std::variant<T, Error> state_;
};

}  // namespace karst
