#include "sandbox/edit/brush.hpp"

#include <algorithm>
#include <karst/import.hpp>

#include "sandbox/edit/widgets.hpp"

namespace karst::sandbox::edit {

Result<> load_stamp(BrushSettings& settings, const std::filesystem::path& file) {
    auto mesh = read_mesh(file);
    if (!mesh) return mesh.error();
    const auto [left, right] = std::ranges::minmax(mesh->positions, {}, &Vec3::x);
    const auto [low, high] = std::ranges::minmax(mesh->positions, {}, &Vec3::y);
    const auto [back, front] = std::ranges::minmax(mesh->positions, {}, &Vec3::z);
    const Vec3 min{left.x, low.y, back.z};
    const Vec3 half = (Vec3{right.x, high.y, front.z} - min) / 2;
    const double longest = std::max({half.x, half.y, half.z, 1e-12});
    for (Vec3& position : mesh->positions) position = (position - min - half) / longest;
    settings.mesh = std::make_shared<const TriangleMesh>(std::move(*mesh));
    settings.form = static_cast<int>(Form::mesh);
    return {};
}

Transform stamp_frame(const BrushSettings& settings, const Hit& at) {
    const Rotation turn = Rotation::about({0, 1, 0}, settings.turn);
    return {at.point - at.normal * (settings.sink * settings.radius),
            settings.follows_slope ? standing_on(at.normal) * turn : turn};
}

Shape stamp_shape(const BrushSettings& settings, const Hit& at, double scale) {
    const auto [centre, turn] = stamp_frame(settings, at);
    const double radius = settings.radius * scale;
    const Vec3 radii{radius, radius * settings.height, radius};
    const Vec3 up = turn * Vec3{.y = radii.y};
    switch (static_cast<Form>(settings.form)) {
        case Form::box: return Box{centre, radii * 2, turn};
        case Form::cylinder: return Cylinder{centre - up, centre + up, radius};
        case Form::capsule: return Capsule{centre - up, centre + up, radius};
        case Form::mesh:
            return Stamp{settings.mesh, centre, turn * Vec3{.x = radius}, up,
                         turn * Vec3{.z = radius}};
        case Form::sphere: break;
    }
    if (settings.height == 1) return Sphere{centre, radius};
    return Ellipsoid{centre, radii, turn};
}

std::vector<std::string> material_names(const EditorContext& context) {
    const std::vector<MaterialDef>& listed = context.text().scene().layout.materials;
    std::vector<std::string> names = names_of(listed.empty() ? default_materials() : listed);
    for (const SceneItem& thing : context.things()) {
        for (const MaterialDef& material : thing.def.materials) {
            if (std::ranges::find(names, material.name) == names.end())
                names.push_back(material.name);
        }
    }
    return names;
}

}  // namespace karst::sandbox::edit
