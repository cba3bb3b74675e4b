#include "schema/field_checks.hpp"

#include "core/checks.hpp"
#include "schema/row.hpp"

namespace karst::detail {
namespace {

Result<> check_item(const FieldView& item, std::size_t index, const MaterialCheck& material) {
    const FieldInfo& field = item.field();
    if (field.type == FieldType::record) {
        const Result<> checked = check(item, material);
        if (checked) return {};
        std::string path(field.name);
        if (const Result<FieldView> name = item.find("name"))
            return within(path + " " + in_quotes(name->text()), checked.error());
        if (field.count == FieldCount::list) path += "." + std::to_string(index);
        return Error{checked.error().code, path + "." + checked.error().message};
    }
    if (field.type == FieldType::text && !field.is_required) return {};
    if (auto checked = check_value(field, item.range(), item.get()); !checked) return checked;
    if (field.type != FieldType::material || !material) return {};
    if (field.count == FieldCount::one && item.text().empty()) return {};
    const Result<> known = material(item.text());
    return known ? known : within(field.name, known.error());
}

}  // namespace

Result<> check(const FieldView& record, const MaterialCheck& material) {
    for (const FieldView& field : record.fields()) {
        const std::size_t size = field.size();
        if (size > field.field().max_items) return check_size(field.field(), size);
        for (std::size_t i = 0; i < size; ++i) {
            if (auto checked = check_item(field.item(i), i, material); !checked) return checked;
        }
    }
    return {};
}

}  // namespace karst::detail
