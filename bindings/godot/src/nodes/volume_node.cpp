#include "nodes/volume_node.hpp"

#include <karst/copy_ground.hpp>

#include "fields/assets.hpp"
#include "fields/field_properties.hpp"
#include "nodes/volume_calls.hpp"

namespace karst::godot {
namespace {

bool is_near(Vec3 a, Vec3 b) { return length(a - b) <= 1e-4 * length(b); }

Result<> read_part(const Instance& node, VolumeDef& def, std::string_view path) {
    const Result<FieldRef> part = FieldRef(def).make(path);
    const Result<> made = part ? part->resize(1) : part.error();
    return made ? read_fields(node, *part) : made;
}

bool is_lossy(const gd::Variant& heightmap) {
    const auto texture = heightmap.as<gd::Texture2D>();
    const gd::Image image = texture ? texture.get_image() : gd::Image();
    return image && image.is_compressed();
}

}  // namespace

VolumeNode::~VolumeNode() {
    if (auto* const home = of<WorldNode>(gd::object_of<gd::Object>(state.home)))
        home->volumes().forget(*this);
}

Result<VolumeDef> VolumeNode::define() {
    VolumeDef def{.name = state.name};
    centre_ = {};
    if (auto read = read_fields(*this, def); !read) return read.error();
    auto materials = materials_of(get<Instance*>("palette"));
    if (!materials) return materials.error();
    def.materials = *std::move(materials);
    const Result<> defined = is_patch()      ? define_patch(def)
                             : has("preset") ? define_terrain(def)
                             : is_interior() ? read_part(*this, def, "interior")
                                             : define_solid(def);
    if (!defined) return defined.error();
    if (is_patch()) return def;
    const Transform centre = place();
    def.position = centre.position;
    def.rotation = centre.rotation;
    return def;
}

Result<> VolumeNode::define_terrain(VolumeDef& def) const {
    if (auto read = read_part(*this, def, "terrain"); !read) return read;
    auto& terrain = std::get<Terrain>(def.base);
    if (get<gd::Resource>("generator")) terrain.generator = script_generator_name;
    if (get<gd::Resource>("heightmap")) {
        auto map = heightmap_of(value("heightmap"), "heightmap");
        if (!map) return map.error();
        terrain.heightmap = *std::move(map);
    }
    const std::vector<Instance*> maps = instances_in(value("weight_maps"));
    for (std::size_t i = 0; i < maps.size(); ++i) {
        auto map = heightmap_of(maps[i]->value("weights"), "a weight map");
        if (!map) return map.error();
        terrain.weight_maps[i].weights = *std::move(map);
    }
    const std::vector<Instance*> named = instances_in(value("formula_maps"));
    for (std::size_t i = 0; i < named.size(); ++i) {
        auto map = heightmap_of(named[i]->value("heights"), "a formula's map");
        if (!map) return map.error();
        terrain.formula_maps[i].heights = *std::move(map);
    }
    return {};
}

Result<> VolumeNode::define_patch(VolumeDef& def) const {
    const auto ground = get<gd::MeshInstance3D>("ground");
    if (!ground || !ground.is_inside_tree())
        return Error{ErrorCode::not_found, "set ground to the MeshInstance3D that is to be dug"};
    const Result<Model> model = model_of(ground.get_mesh(), ground.get_global_transform());
    if (!model) return model.error();
    const WorldPos centre = place().position;
    const Result<CopiedGround> copy =
        copy_ground(*model->mesh, {.area = Bounds{centre - def.size / 2, centre + def.size / 2},
                                   .headroom = def.size.y / 2,
                                   .depth = def.size.y / 2,
                                   .voxel_size = def.voxel_size,
                                   .min_voxel_size = def.voxel_size});
    if (!copy) return copy.error();
    def.base = copy->volume.base;
    def.position = copy->volume.position;
    def.size = copy->volume.size;
    def.voxel_size = copy->volume.voxel_size;
    const Result<> read = read_part(*this, def, "terrain");
    return read ? read_part(*this, def, "terrain.patch") : read;
}

Result<> VolumeNode::define_solid(VolumeDef& def) {
    if (has("cut")) {
        if (auto read = read_part(*this, def, "object"); !read) return read;
    }
    if (has("shape") && !get<gd::Mesh>("mesh")) return read_part(*this, def, "block");
    const Vec3 scale = gd::scale_of(self<gd::Node3D>().get_global_transform());
    const Result<Model> model = model_of(get<gd::Mesh>("mesh"), gd::transform_of({}, scale));
    if (!model) return model.error();
    def.base = MeshSolid{model->mesh};
    if (def.object) def.object->skin = model->skin;
    // A mesh that is fitted has its centre at the node.
    if (value("fit").is_nil()) centre_ = model->centre;
    return read_part(*this, def, "mesh");
}

Transform VolumeNode::place() const {
    const Transform node = gd::rigid_part(self<gd::Node3D>().get_global_transform());
    return {node.to_world(centre_), node.rotation};
}

void VolumeNode::follow(const Transform& centre) {
    const auto node = self<gd::Node3D>();
    node.set_global_transform(gd::transform_of({centre.to_world(-centre_), centre.rotation},
                                               gd::scale_of(state.transform)));
    state.transform = node.get_global_transform();
}

bool VolumeNode::is_reshaped() const {
    const Vec3 scale = gd::scale_of(self<gd::Node3D>().get_global_transform());
    return is_patch() || (get<gd::Mesh>("mesh") && !is_near(scale, gd::scale_of(state.transform)));
}

WorldNode* VolumeNode::world() const { return of<WorldNode>(gd::object_of<gd::Object>(world_)); }

void VolumeNode::report(const std::string& problem) {
    if (std::exchange(state.problem, problem) == problem) return;
    if (!problem.empty() && !gd::is_editor())
        gd::print_error(info().name + " \"" + state.name + "\": " + problem);
    self<gd::Node>().update_configuration_warnings();
}

void VolumeNode::changed(const std::string& property) {
    if (property == "sculpting") sculpting.forget();
    state.is_defined = false;
    if (WorldNode* const owner = world()) {
        owner->volumes().redefine(*this);
        const bool decides_options =
            property == "generator" || property == "palette" || property == "ground";
        if (gd::is_editor() && decides_options) owner->restart();
    }
    self<gd::Node>().update_configuration_warnings();
}

void VolumeNode::notify(std::int64_t what) {
    const auto node = self<gd::Node3D>();
    if (what == gd::Node::NOTIFICATION_ENTER_TREE) {
        world_ = WorldNode::id_above(node);
        node.set_notify_transform(true);
    }
    WorldNode* const owner = world();
    // The editor also saves the scenes of other tabs, which are outside the tree.
    if (what == gd::Node::NOTIFICATION_EDITOR_PRE_SAVE) {
        if (const Result<World*> running = owner != nullptr ? owner->world() : Error())
            sculpting.capture(**running);
        sculpting.assign_files();
    }
    if (what == gd::Node::NOTIFICATION_EDITOR_POST_SAVE) sculpting.write_files();
    if (owner == nullptr) return;
    switch (what) {
        case gd::Node::NOTIFICATION_ENTER_TREE: owner->volumes().add(*this); break;
        case gd::Node::NOTIFICATION_EXIT_TREE:
            owner->volumes().remove(*this);
            world_ = 0;
            break;
        case gd::Node::NOTIFICATION_PATH_RENAMED:
            if (gd::is_editor()) owner->volumes().redefine(*this);
            break;
        case gd::Node3D::NOTIFICATION_TRANSFORM_CHANGED: owner->volumes().move(*this); break;
        case gd::Node3D::NOTIFICATION_VISIBILITY_CHANGED: owner->show_visible_volumes(); break;
        default: break;
    }
}

std::vector<std::string> VolumeNode::warnings() const {
    std::vector<std::string> all;
    const auto node = self<gd::Node3D>();
    if (world() == nullptr) all.emplace_back("It does nothing unless it is under a KarstWorld.");
    if (!state.problem.empty())
        all.push_back("It is not as it was defined: " + state.problem + ".");
    if (node.is_inside_tree() && !get<gd::Mesh>("mesh") &&
        !is_near(gd::scale_of(node.get_global_transform()), {1, 1, 1}))
        all.emplace_back("Its scale has no effect. Set its size.");
    if (is_lossy(value("heightmap")))
        all.emplace_back("Compression makes its heightmap rough. Import the file as an Image.");
    return all;
}

void describe_volumes(ClassList& classes) {
    const VolumeDef def;
    const FieldView fields(def);
    const auto part = [&](std::string_view name) {
        const std::vector<FieldView> all = fields.fields();
        return *std::ranges::find(all, name, [](const FieldView& it) { return it.field().name; });
    };
    ClassInfo& volume = classes.add<VolumeNode>(
        VolumeNode::class_name, "Node3D", "A box of voxels in a [KarstWorld].",
        "It is centred on the node, and follows the node's position and rotation. Its path from "
        "the world is its name in the save. After you change an array of it, assign that again.");
    volume.create = {};
    add_field_properties(classes, volume, fields,
                         {"name", "position", "rotation", "object", "material"});
    volume.property("palette", "Its own materials. None: those of its world.", {},
                    TypeInfo::resource("KarstPalette"));
    volume
        .property("sculpting", "What was sculpted in the editor, a resource for each tile.", {},
                  TypeInfo::resources("KarstSculpting"))
        .usage = gd::PROPERTY_USAGE_STORAGE;

    const auto kind = [&](const char* name, const char* brief, const char* help) -> ClassInfo& {
        ClassInfo& info = classes.add<VolumeNode>(name, "Node3D", brief, help);
        info.parent = &volume;
        return info;
    };
    ClassInfo& terrain =
        kind("KarstTerrain", "Ground under the open sky.",
             "Its shape comes from a preset, a heightmap, a formula or a generator.");
    add_field_properties(classes, terrain, part("terrain"), {"generator_settings", "patch"});

    add_field_properties(classes,
                         kind("KarstBlock", "A box, an ellipsoid or a cylinder of rock.", ""),
                         part("block"));
    ClassInfo& mesh = kind("KarstMesh", "Rock in the shape of a mesh.",
                           "The mesh and the node's scale take the place of its size.");
    ClassInfo& object = kind(
        "KarstObject", "A thing that can be carved, broken and toppled.",
        "It keeps its mesh's materials. Without a mesh it is a plain shape of its size. If its "
        "[member KarstVolume.collapse] has no anchor it can become a rigid body, and the node then "
        "follows that.");
    for (ClassInfo* const info : {&mesh, &object}) {
        info->property("mesh", "It may be open, or cut through itself.", {},
                       TypeInfo::resource("Mesh"));
        add_field_properties(classes, *info, part("mesh"), {"scale"});
    }
    object.property("surface_materials",
                    "In place of those of the mesh's surfaces, in their order.", {},
                    TypeInfo::resources("Material"));
    add_field_properties(classes, object, part("block"));
    add_field_properties(classes, object, part("object"));

    add_field_properties(
        classes,
        kind("KarstInterior", "A private mine or hideout for each player.",
             "Only the editor shows it at the node. In the game each player gets a copy far below, "
             "by [method KarstDigger.enter]."),
        part("interior"));

    ClassInfo& patch = kind(
        "KarstPatch", "Makes a part of your own ground diggable.",
        "It covers its size around the node, with half of its height under the ground. A "
        "[ShaderMaterial] of the ground needs [code]res://addons/karst/patch.gdshaderinc[/code].");
    patch.property("ground", "The ground. Its collision is a StaticBody3D over or under it.", {},
                   TypeInfo::node("MeshInstance3D"));
    add_field_properties(
        classes, patch, part("terrain"),
        {"preset", "seed", "relief", "feature_size", "height_scale", "height_offset", "generator",
         "generator_settings", "endless", "base_level", "detail", "weight_maps", "caves", "tiling",
         "patch", "formula", "formula_maps", "biomes"});
    const std::vector<FieldView> of_terrain = part("terrain").fields();
    add_field_properties(classes, patch, of_terrain.back());

    describe_volume_calls(volume, terrain);
    describe_ground_calls(classes, volume, terrain);
    add_record_class(classes, "material", part("material"));
    classes.add("KarstPalette", "Resource", "The kinds of rock and soil.")
        .property("materials", "Up to 255. Empty: grass, dirt, stone and gold.", {},
                  TypeInfo::resources("KarstMaterial"));
}

}  // namespace karst::godot
