#include "c/calls.hpp"

#include <karst/version.hpp>

namespace karst::c_api {
namespace {

std::string& last_error() {
    thread_local std::string message;
    return message;
}

static_assert(status_of(ErrorCode::not_loaded) == KARST_NOT_LOADED);

}  // namespace

karst_status note_failure(const Error& error) {
    last_error() = error.message;
    return status_of(error.code);
}

void refuse(std::string message) {
    throw Refusal{{ErrorCode::invalid_argument, std::move(message)}};
}

std::size_t size_of(const void* sized, const char* what) {
    constexpr std::uint32_t largest = 4096;
    const std::uint32_t size = need(static_cast<const std::uint32_t*>(sized), what);
    if (size < sizeof size || size > largest)
        refuse("the size of " + std::string(what) + " is " + std::to_string(size) +
               "; it must be its sizeof");
    return size;
}

}  // namespace karst::c_api

const char* karst_last_error() { return karst::c_api::last_error().c_str(); }
const char* karst_version() { return karst::version; }
