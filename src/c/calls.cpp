#include "c/handles.hpp"

#include <karst/version.hpp>

#include "c/hosts.hpp"

namespace karst::c_api {
namespace {

struct LastError {
    std::string message;
    std::uint64_t number = 0;
};

LastError& last_error() {
    thread_local LastError error;
    return error;
}

static_assert(status_of(ErrorCode::not_loaded) == KARST_NOT_LOADED);

karst_rotation checked_rotation(const Rotation& rotation) {
    if (!std::isfinite(rotation.x + rotation.y + rotation.z + rotation.w))
        refuse("a rotation needs finite numbers");
    return to_c(Transform{{}, rotation}).rotation;
}

}  // namespace

Result<> ask_host(const std::function<karst_status()>& call, const char* fallback) {
    const std::uint64_t before = last_error().number;
    const karst_status status = call();
    if (status == KARST_OK) return {};
    const int code = static_cast<int>(status) - 1;
    const bool is_known = code >= 0 && code <= static_cast<int>(ErrorCode::not_loaded);
    return Error{is_known ? static_cast<ErrorCode>(code) : ErrorCode::io,
                 last_error().number != before
                     ? last_error().message
                     : fallback + (" with status " + std::to_string(code + 1))};
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

const char* karst_last_error() { return last_error().message.c_str(); }

void karst_set_last_error(const char* message) {
    ++last_error().number;
    try {
        last_error().message = message != nullptr ? message : "";
    } catch (const std::bad_alloc&) {
        last_error().message.clear();
    }
}

const char* karst_version() { return version; }

karst_status karst_rotation_about(karst_vec3 axis, double degrees, karst_rotation* rotation) {
    return answer(rotation,
                  [&] { return checked_rotation(Rotation::about(vector_of(axis), degrees)); });
}

karst_status karst_rotation_from_degrees(karst_vec3 degrees, karst_rotation* rotation) {
    return answer(rotation,
                  [&] { return checked_rotation(Rotation::from_degrees(vector_of(degrees))); });
}

karst_status karst_background_task_run(const karst_background_task* task) {
    return guarded([&] { need(task, "the task").run(); });
}

void karst_background_task_destroy(karst_background_task* task) { delete task; }
