#include "c/definitions.hpp"
#include "c/lists.hpp"

namespace karst::c_api {
namespace {

void list_fields(const FieldView& record, const std::string& prefix, karst_field_fn visit,
                 void* user) {
    for (const FieldView& view : record.fields()) {
        const auto& [name, help, type, count, range, words, max_items, noun, is_required,
                     is_multiline] = view.field();
        std::string choices;
        for (const std::string_view word : words)
            choices.append(choices.empty() ? "" : ",") += word;
        const std::array<std::string, 5> texts = {prefix + std::string(name), std::string(help),
                                                  std::string(range.unit), view.text(),
                                                  std::string(noun)};
        const karst_field field{
            sizeof field,     texts[0].c_str(), texts[1].c_str(),       texts[2].c_str(),
            texts[3].c_str(), choices.c_str(),  static_cast<int>(type), static_cast<int>(count),
            range.least,      range.most,       range.excludes_least,   range.allows_infinity,
            is_required,      max_items,        texts[4].c_str(),       is_multiline};
        need(visit, "the visitor")(user, &field);
        list_fields(view, texts[0] + (view.is_list() ? ".0." : "."), visit, user);
    }
}

}  // namespace

void give_field(const FieldView& def, const char* path, karst_text_fn take, void* user) {
    give_text(take, user, granted(def.find(text_of(path))).text());
}

void apply_settings(const FieldRef& def, const karst_setting* settings, std::size_t count) {
    for (const auto& [path, value] : array_of(settings, count, "the settings")) {
        const Result<FieldRef> field = def.make(text_of(path));
        const Result<> set = field ? field->set_text(text_of(value)) : field.error();
        if (!set) throw Refusal{{set.error().code, text_of(path) + ": " + set.error().message}};
    }
}

}  // namespace karst::c_api

using namespace karst;
using namespace karst::c_api;

karst_status karst_fields(int32_t definition, karst_field_fn visit, void* user) {
    return guarded([&] {
        switch (definition) {
            case KARST_VOLUME_FIELDS: return list_fields(VolumeDef{}, {}, visit, user);
            case KARST_MATERIAL_FIELDS: return list_fields(MaterialDef{}, {}, visit, user);
            case KARST_DIGGER_FIELDS: return list_fields(DiggerDef{}, {}, visit, user);
            case KARST_SMOKE_FIELDS: return list_fields(SmokeDef{}, {}, visit, user);
            case KARST_WATER_FIELDS: return list_fields(WaterDef{}, {}, visit, user);
            default: refuse("there is no kind of definition " + std::to_string(definition));
        }
    });
}

karst_status karst_default_materials(karst_material_fn visit, void* user) {
    return guarded([&] {
        for (const MaterialDef& material : default_materials()) {
            const SettingList settings(material);
            const karst_material_def given{.size = sizeof given,
                                           .name = material.name.c_str(),
                                           .settings = settings.data(),
                                           .setting_count = settings.size()};
            need(visit, "the visitor")(user, &given);
        }
    });
}
