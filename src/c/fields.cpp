#include "c/handles.hpp"

namespace karst::c_api {
namespace {

void list_fields(const FieldView& record, const std::string& prefix, karst_field_fn visit,
                 void* user) {
    for (const FieldView& view : record.fields()) {
        const auto& [name, help, type, count, range, words, max_items, noun, is_required] =
            view.field();
        std::string choices;
        for (const std::string_view word : words)
            choices.append(choices.empty() ? "" : ",") += word;
        const std::array<std::string, 4> texts = {prefix + std::string(name), std::string(help),
                                                  std::string(range.unit), view.text()};
        const karst_field field{
            sizeof field,     texts[0].c_str(), texts[1].c_str(),       texts[2].c_str(),
            texts[3].c_str(), choices.c_str(),  static_cast<int>(type), static_cast<int>(count),
            range.least,      range.most,       range.excludes_least,   range.allows_infinity,
            is_required,      max_items};
        need(visit, "the visitor")(user, &field);
        list_fields(view, texts[0] + (view.is_list() ? ".0." : "."), visit, user);
    }
}

void give(const FieldView& def, const char* path, karst_text_fn take, void* user) {
    need(take, "the function")(user, granted(def.find(text_of(path))).text().c_str());
}

}  // namespace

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

karst_status karst_fields(int32_t kind, karst_field_fn visit, void* user) {
    return guarded([&] {
        switch (kind) {
            case KARST_VOLUME_FIELDS: return list_fields(VolumeDef{}, {}, visit, user);
            case KARST_MATERIAL_FIELDS: return list_fields(MaterialDef{}, {}, visit, user);
            case KARST_DIGGER_FIELDS: return list_fields(DiggerDef{}, {}, visit, user);
            case KARST_SMOKE_FIELDS: return list_fields(SmokeDef{}, {}, visit, user);
            default: refuse("there is no kind of definition " + std::to_string(kind));
        }
    });
}

karst_status karst_volume_get(const karst_world* world, uint32_t volume, const char* path,
                              karst_text_fn take, void* user) {
    return guarded([&] {
        const std::optional<Volume> found = world_of(world).volume(VolumeId{volume});
        if (!found)
            throw Refusal{{ErrorCode::not_found, "there is no volume " + std::to_string(volume)}};
        VolumeDef def = found->def();
        def.materials.assign(found->materials().begin(), found->materials().end());
        give(def, path, take, user);
    });
}

karst_status karst_digger_get(const karst_digger* digger, const char* path, karst_text_fn take,
                              void* user) {
    return guarded([&] { give(need(digger, "the digger").digger.def(), path, take, user); });
}

karst_status karst_digger_set(karst_digger* digger, const karst_setting* settings, size_t count) {
    return guarded([&] {
        DiggerDef def = need(digger, "the digger").digger.def();
        apply_settings(def, settings, count);
        granted(digger->digger.set_def(def));
    });
}

karst_status karst_smoke_get(const karst_world* world, uint32_t cloud, const char* path,
                             karst_text_fn take, void* user) {
    return guarded(
        [&] { give(granted(world_of(world).smoke().cloud({cloud})).smoke, path, take, user); });
}
