#include <nlohmann/json.hpp>

#include "console/fields.hpp"

namespace karst::console {
namespace {

using Json = nlohmann::ordered_json;

struct JsonValue {
    Json operator()(Vec3 value) const { return Json::array({value.x, value.y, value.z}); }
    Json operator()(WorldPos value) const { return (*this)(value - WorldPos{}); }
    template <class T>
    Json operator()(const T& value) const {
        return value;
    }
};

}  // namespace

std::string to_json(const Result<Fields>& answer) {
    Json object;
    object["ok"] = static_cast<bool>(answer);
    if (answer) {
        for (const Field& field : *answer)
            object[field.name] = std::visit(JsonValue{}, field.value);
    } else {
        object["error"] = answer.error().message;
    }
    return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace karst::console
