// Draws a world in OGRE with a stock material, digs, and writes the picture to in_ogre.ppm.
#include <fstream>
#include <iostream>
#include <map>

#include <Ogre.h>

#include <karst/world.hpp>

/// Keeps one of OGRE's objects for each piece. OGRE has Karst's axes and winding.
class Ground {
public:
    explicit Ground(Ogre::SceneManager& scene) : scene_(scene) {}

    void apply(const karst::MeshBatch& batch) {
        for (const karst::PieceId& id : batch.removed) remove(id);
        for (const karst::Piece& piece : batch.pieces) add(piece);
        for (const karst::Move& move : batch.moves) place(move.id, move.transform);
    }

private:
    void add(const karst::Piece& piece) {
        remove(piece.id);
        Ogre::ManualObject* object = objects_[piece.id] = scene_.createManualObject();
        object->begin("BaseWhite");
        for (std::size_t i = 0; i < piece.mesh.positions.size(); ++i) {
            object->position(Ogre::Vector3(&piece.mesh.positions[i].x));
            object->normal(Ogre::Vector3(&piece.mesh.normals[i].x));
        }
        for (const std::uint32_t index : piece.mesh.indices) object->index(index);
        object->end();
        scene_.getRootSceneNode()->createChildSceneNode()->attachObject(object);
        place(piece.id, piece.transform);
    }

    void place(const karst::PieceId& id, const karst::Transform& transform) {
        const auto real = [](double value) { return static_cast<Ogre::Real>(value); };
        const auto& [at, turn] = transform;
        Ogre::SceneNode* node = objects_.at(id)->getParentSceneNode();
        node->setPosition(real(at.x), real(at.y), real(at.z));
        node->setOrientation(real(turn.w), real(turn.x), real(turn.y), real(turn.z));
    }

    void remove(const karst::PieceId& id) {
        const auto old = objects_.extract(id);
        if (!old) return;
        scene_.destroySceneNode(old.mapped()->getParentSceneNode());
        scene_.destroyManualObject(old.mapped());
    }

    Ogre::SceneManager& scene_;
    std::map<karst::PieceId, Ogre::ManualObject*> objects_;
};

int main() {
    constexpr unsigned side = 256;
    Ogre::LogManager logs;
    logs.createLog("", true, false, true);
    Ogre::Root root("", "", "");
    root.loadPlugin(OGRE_PLUGINS "/RenderSystem_GL");
    root.setRenderSystem(root.getAvailableRenderers().front());
    root.initialise(false);
    Ogre::RenderWindow* window = root.createRenderWindow("Karst in OGRE", side, side, false);
    Ogre::SceneManager* scene = root.createSceneManager();
    Ogre::Camera* camera = scene->createCamera("eye");
    camera->setNearClipDistance(0.1F);
    camera->setAspectRatio(1);
    Ogre::SceneNode* eye =
        scene->getRootSceneNode()->createChildSceneNode(Ogre::Vector3(0, 14, 14));
    eye->attachObject(camera);
    eye->lookAt({0, 0, 0}, Ogre::Node::TS_WORLD);
    scene->getRootSceneNode()
        ->createChildSceneNode(Ogre::Vector3(40, 30, 0))
        ->attachObject(scene->createLight());
    window->addViewport(camera);

    auto world = karst::World::create({.volumes = {{.name = "field", .voxel_size = 0.25}}});
    if (!world || !world->add_viewer({.view_distance = 40})) return 1;
    Ground ground(*scene);
    const auto take_picture = [&] {
        do {
            world->update(1.0 / 60);
            for (const karst::MeshBatch& batch : world->take_batches()) ground.apply(batch);
        } while (world->stats().meshing);
        window->update(false);
        std::string pixels(std::size_t{3} * side * side, 0);
        const Ogre::Box all(0, 0, side, side);
        window->copyContentsToMemory(all, Ogre::PixelBox(all, Ogre::PF_BYTE_RGB, pixels.data()));
        return pixels;
    };

    const std::string before = take_picture();
    if (!world->edit(karst::Dig{{karst::Sphere{{}, 4}}})) return 1;
    const std::string after = take_picture();
    std::ofstream("in_ogre.ppm", std::ios::binary) << "P6 " << side << ' ' << side << " 255\n"
                                                   << after;
    std::size_t changed = 0;
    for (std::size_t i = 0; i < after.size(); i += 3) changed += after[i] != before[i] ? 1 : 0;
    std::cout << "the dig changed " << changed << " pixels\n";
    return changed > side * side / 50 ? 0 : 1;
}
