#include "drawing/patches.hpp"

#include "drawing/shaders.hpp"

// It talks to the RenderingServer, so that the editor saves none of this in the scene.
namespace karst::godot {
namespace {

constexpr std::size_t max_for_material = 4;

gd::Image image_of(const Holes& holes) {
    return gd::Image::create_from_data(holes.columns, holes.rows, false, gd::Image::FORMAT_R8,
                                       gd::packed<gd::PackedByteArray>(holes.texels));
}

void override_surface(const gd::MeshInstance3D& ground, std::int64_t surface,
                      const gd::Material& material, const gd::Material& whole) {
    const auto rid_of = [](const gd::Material& it) { return it ? it.get_rid() : gd::RID(); };
    gd::rendering().instance_set_surface_override_material(ground.get_instance(), surface,
                                                           rid_of(material));
    gd::rendering().instance_geometry_set_material_override(ground.get_instance(), rid_of(whole));
}

}  // namespace

void Patches::find(const World& world) {
    std::map<VolumeId, Mask> masks;
    std::vector<std::pair<VolumeId, VolumeNode*>> patches;
    for (const auto& [name, node] : nodes_.nodes()) {
        const std::optional<Volume> volume = node->is_patch() ? world.volume(name) : std::nullopt;
        if (volume && node->get<gd::MeshInstance3D>("ground"))
            patches.emplace_back(volume->id(), node);
    }
    if (patches.size() == masks_.size() &&
        std::ranges::all_of(patches, [&](const auto& it) { return masks_.contains(it.first); }))
        return;
    release();
    std::map<std::uint64_t, std::vector<Bounds>> boxes;
    for (const auto& [id, node] : patches) {
        const auto ground = node->get<gd::MeshInstance3D>("ground");
        const Volume volume = *world.volume(id);
        const VoxelIndex size = world.voxel_grid(id)->size;
        const gd::Image blank =
            gd::Image::create_empty(size.x, size.z, false, gd::Image::FORMAT_R8);
        const Mask mask = masks_.contains(id)
                              ? masks_.at(id)
                              : Mask{blank, gd::ImageTexture::create_from_image(blank),
                                     volume.bounds(), ground.id()};
        open(ground, masks[id] = mask, *node);
        // The voxels round off a patch's rim, so there the ground's own collision stays.
        const Vec3 rim = Vec3{1, 0, 1} * (1.5 * volume.def().voxel_size);
        boxes[ground.id()].push_back({mask.bounds.min + rim, mask.bounds.max - rim});
    }
    masks_ = std::move(masks);
    for (const auto& [ground, all] : boxes) {
        if (!gd::is_editor())
            collision_.emplace_back(gd::object_of<gd::MeshInstance3D>(ground), all);
    }
}

void Patches::apply(const Holes& holes) {
    const auto found = masks_.find(holes.volume);
    if (found == masks_.end()) return;
    found->second.image.blit_rect(image_of(holes), {{}, {holes.columns, holes.rows}},
                                  {holes.column, holes.row});
    found->second.texture.update(found->second.image);
}

void Patches::release() {
    for (const auto& [key, material] : std::exchange(stand_ins_, {})) {
        const auto ground = gd::object_of<gd::MeshInstance3D>(key.first);
        if (!ground || key.second >= ground.get_surface_override_material_count()) continue;
        override_surface(ground, key.second, ground.get_surface_override_material(key.second),
                         ground.get_material_override());
    }
    for (const auto& [id, areas] : std::exchange(areas_, {})) {
        const auto material = gd::object_of<gd::Material>(id);
        for (std::size_t i = 0; material && i < areas.size(); ++i)
            gd::rendering().material_set_param(material.get_rid(),
                                               "karst_holes_" + std::to_string(i), {});
    }
    collision_.clear();
}

gd::ShaderMaterial Patches::shader_material_of(const gd::MeshInstance3D& ground,
                                               std::int64_t surface) {
    const gd::Material own = ground.get_active_material(surface);
    if (auto custom = own.as<gd::ShaderMaterial>()) return custom;
    gd::ShaderMaterial& stand_in = stand_ins_[{ground.id(), surface}];
    if (stand_in) return stand_in;
    if (!shader_) shader_ = compile_shader(patch_include, patched_shader);
    stand_in = gd::make<gd::ShaderMaterial>();
    stand_in.set_shader(shader_);
    for (const char* const name :
         {"albedo_color", "albedo_texture", "roughness", "metallic", "uv1_scale", "uv1_offset"}) {
        if (own) stand_in.set_shader_parameter(name, own.get(name));
    }
    override_surface(ground, surface, stand_in, {});
    return stand_in;
}

void Patches::open(const gd::MeshInstance3D& ground, const Mask& mask, VolumeNode& patch) {
    const gd::Vector3 least = gd::narrowed(mask.bounds.min);
    const gd::Vector3 size = gd::narrowed(mask.bounds.max - mask.bounds.min);
    std::set<std::uint64_t> seen;
    for (std::int64_t i = 0; i < ground.get_surface_override_material_count(); ++i) {
        const gd::ShaderMaterial material = shader_material_of(ground, i);
        if (!seen.insert(material.id()).second) continue;
        std::vector<gd::Vector4>& areas = areas_[material.id()];
        if (areas.size() == max_for_material) {
            patch.report("one material shows the holes of four patches at most");
            continue;
        }
        if (material.get_shader() && !material.get_shader().get_code().contains("karst_is_hole"))
            patch.report("the ground's shader must call karst_is_hole, of patch.gdshaderinc");
        gd::rendering().material_set_param(material.get_rid(),
                                           "karst_holes_" + std::to_string(areas.size()),
                                           mask.texture.get_rid());
        areas.push_back({least.x, least.z, size.x, size.z});
        gd::rendering().material_set_param(material.get_rid(), "karst_areas",
                                           gd::packed<gd::PackedVector4Array>(areas));
    }
}

}  // namespace karst::godot
