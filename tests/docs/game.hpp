#pragma once

#include <array>
#include <future>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <karst/client.hpp>
#include <karst/server.hpp>
#include <karst/world.hpp>

// The made-up game that the manual's snippets are a part of. Nothing here needs a definition.
namespace game {

extern karst::World world;
extern karst::Server server;
extern karst::Client client;
extern karst::Layout layout;
extern karst::VolumeDef volume, rock;
extern karst::VolumeId land;
extern karst::ViewerId viewer;

extern double seconds, frame_seconds;
extern bool clicked;
extern karst::WorldPos aimed, camera_position, cursor, eye, grenade, landing, monster, player, post,
    shrine, spawn, target;
extern karst::Vec3 aim;
extern karst::Capsule body;
extern karst::Bounds area;

extern std::string account_id;
extern std::map<std::string, std::int64_t> purses;
extern karst::Bytes bytes;
extern karst::TriangleMesh level_mesh;
extern std::shared_ptr<const karst::TriangleMesh> mesh;
extern std::shared_ptr<const karst::Skin> skin;

struct Player {
    karst::PeerId peer;
    karst::Capsule body;
    karst::WorldPos eye;
};
extern std::vector<Player> players;

struct Hud {
    void show(std::int64_t number);
    void show(const std::string& text);
};
extern Hud hud;

struct MeshStore {
    void apply(const karst::MeshBatch& batch);
};
extern MeshStore renderer, physics;

struct PlantStore {
    void apply(const karst::FoliageBatch& batch);
};
extern PlantStore foliage;

void add(const karst::Piece& piece);
void place(karst::PieceId id, const karst::Transform& transform);
void remove(karst::PieceId id);
void add(const karst::WaterPiece& piece);
void remove(karst::WaterPieceId id);
void show(karst::PlotId id, const std::vector<karst::Plant>& plants);
void hide(karst::PlotId id);
void play_effect(const karst::Cue& cue);
void spawn_dust(karst::WorldPos at, karst::Vec3 normal, karst::MaterialId material);
void move_character(const karst::Teleport& teleport);
void rebuild_navmesh(const karst::Bounds& box, const std::vector<karst::Piece>& pieces);
void pay(const karst::Edited& edit);
karst::Bytes to_bytes(std::int64_t number);
karst::Bytes merge(const std::optional<karst::Bytes>& theirs,
                   const std::optional<karst::Bytes>& ours);

}  // namespace game
