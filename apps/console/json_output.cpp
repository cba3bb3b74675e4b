#include <nlohmann/json.hpp>

#include "console/fields.hpp"

namespace karst::console {
namespace {

using Json = nlohmann::ordered_json;

void add_fields(Json& object, const Fields& fields);

struct JsonValue {
    Json operator()(Vec3 value) const { return Json::array({value.x, value.y, value.z}); }
    Json operator()(WorldPos value) const { return (*this)(value - WorldPos{}); }
    Json operator()(const Points& points) const {
        Json list = Json::array();
        for (const WorldPos point : points) list.push_back((*this)(point));
        return list;
    }
    Json operator()(const Rows& rows) const {
        Json list = Json::array();
        for (const Fields& row : rows) add_fields(list.emplace_back(Json::object()), row);
        return list;
    }
    template <class T>
    Json operator()(const T& value) const {
        return value;
    }
};

void add_fields(Json& object, const Fields& fields) {
    for (const Field& field : fields) object[field.name] = std::visit(JsonValue{}, field.value);
}

}  // namespace

std::string to_json(const Result<Fields>& answer) {
    Json object;
    object["ok"] = static_cast<bool>(answer);
    if (answer) {
        add_fields(object, *answer);
    } else {
        object["error"] = answer.error().message;
        object["code"] = name_of(answer.error().code);
    }
    return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace karst::console
