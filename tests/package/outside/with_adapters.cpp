// Calls each adapter, so that all of their libraries have to be found and linked.
#include <iostream>

#include <karst/bullet.hpp>
#include <karst/navigation.hpp>
#include <karst/postgres.hpp>
#include <karst/quic.hpp>
#include <karst/scene.hpp>
#include <karst/sqlite.hpp>
#include <karst/websocket.hpp>

int main() {
    const auto scene =
        karst::parse_scene("[[volume]]\nname = 'ground'\nsize = [16, 8, 16]", "a.toml");
    const auto save = karst::open_sqlite("outside.db");
    auto navigation = karst::Navigation::create();
    if (!scene || !save || !navigation) return 1;
    karst::BulletPhysics physics;
    auto world = karst::World::create(scene->layout, {.storage = save->get(), .physics = &physics});
    if (!world || !world->save()) return 1;
    const auto path = navigation->search(*world, {-4, 0, 0}, {4, 0, 0});
    if (!path || path->points.empty()) return 1;
    if (!karst::QuicTransport::listen({"127.0.0.1:0"}) ||
        !karst::WebSocketTransport::listen({"127.0.0.1:0"}) ||
        karst::open_postgres_snapshot("postgresql://["))
        return 1;
    std::cout << "all adapters work\n";
}
