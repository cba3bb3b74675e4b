// A server and two clients over QUIC. The server pays each player for the gold that they dig, and
// saves their coins with the holes in world.db. After a restart each is paid into the same purse.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <karst/quic.h>
#include <karst/sqlite.h>

enum { coins_per_voxel = 3, text_size = 128 };

struct miner {
    const char *name, *key_file;
    double x;
    int swings;
    char identity[text_size];
    karst_client* client;
    long long coins;   // As the server last said.
    long long earned;  // By this player's own count, over all runs.
    int replies;
};

struct game {
    karst_world* world;
    karst_transport* link;
    karst_server* server;
    struct miner* miners[2];
    time_t deadline;
};

static void require(int holds, const char* complaint) {
    if (holds) return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

static void check(karst_status status) {
    if (status != KARST_OK) require(0, karst_last_error());
}

static void keep_text(void* out, const char* text) { snprintf(out, text_size, "%s", text); }

static void keep_number(void* out, karst_bytes bytes) {
    char text[text_size];
    snprintf(text, sizeof text, "%.*s", (int)bytes.size, (const char*)bytes.data);
    *(long long*)out = strtoll(text, NULL, 10);
}

static long long gold_in(karst_amounts amounts) { return karst_total_voxels(amounts, "gold"); }

static uint64_t hash_of(const karst_world* world) {
    uint64_t hash = 0;
    check(karst_world_hash(world, &hash));
    return hash;
}

// ---- The server

// Adds to an owner's purse, and tells them the total if they are in the game.
static void add_coins(const struct game* game, const char* owner, uint32_t author, long long more) {
    char key[2 * text_size], text[text_size];
    long long coins = 0;
    snprintf(key, sizeof key, "coins/%s", owner);
    const karst_status read = karst_world_data(game->world, key, keep_number, &coins);
    if (read != KARST_NOT_FOUND) check(read);
    snprintf(text, sizeof text, "%lld", coins + more);
    const karst_bytes total = {text, strlen(text)};
    if (more != 0) check(karst_world_set_data(game->world, key, total));
    uint32_t peer = 0;
    check(karst_server_peer_of(game->server, author, &peer));
    if (peer != 0) check(karst_server_send(game->server, peer, total, 1));
}

static void welcome(void* user, const karst_net_event* event) {
    const struct game* game = user;
    if (event->kind != KARST_JOINED) return;
    const double x = game->miners[strcmp(event->owner, game->miners[0]->identity) != 0]->x;
    const karst_capsule body = {{x, 0.4, 0}, {x, 1.4, 0}, 0.4};
    check(karst_server_place(game->server, event->id, body, (karst_vec3){x, 1.6, 0}));
    add_coins(game, event->owner, event->author, 0);
}

// Straight after the update, so that every save has both the hole and its coins, or neither.
static void pay(void* game, const karst_event* event) {
    if (event->kind != KARST_EVENT_EDITED || event->owner[0] == 0) return;
    const long long gold = gold_in(event->dug) + gold_in(event->fell) - gold_in(event->built);
    add_coins(game, event->owner, event->author, coins_per_voxel * gold);
}

static void start_server(struct game* game) {
    const karst_setting veins[] = {{"veins.0.material", "gold"}, {"veins.0.share", "0.3"}};
    const karst_volume_def mine = {.size = sizeof mine,
                                   .name = "mine",
                                   .edges = {64, 32, 64},
                                   .settings = veins,
                                   .setting_count = 2};
    karst_world_def world = {
        .size = sizeof world, .volumes = &mine, .volume_count = 1, .has_no_visuals = 1};
    check(karst_sqlite_open("world.db", NULL, NULL, &world.database));
    check(karst_world_create(&world, &game->world));
    karst_database_destroy(world.database);  // The world keeps it open.

    const karst_quic_def quic = {
        .size = sizeof quic, .address = "127.0.0.1:0", .identity = "server.key"};
    const karst_digger_def rules = {.size = sizeof rules, .reach = 20};
    const karst_server_def server = {.size = sizeof server, .digger = &rules};
    check(karst_quic_listen(&quic, &game->link));
    check(karst_server_create(game->world, game->link, &server, &game->server));
}

// ---- The clients

static void hear(void* user, const karst_net_event* event) {
    struct miner* miner = user;
    if (event->kind == KARST_MESSAGE) keep_number(&miner->coins, event->message);
    if (event->kind != KARST_REPLY) return;
    require(event->status == KARST_OK, event->text);
    miner->earned += coins_per_voxel *
                     (gold_in(event->result->dug_amounts) + gold_in(event->result->fell_amounts));
    ++miner->replies;
}

static void join(struct miner* miner, const karst_transport* server) {
    char address[text_size];
    check(karst_quic_local_address(server, keep_text, address));
    const karst_quic_def quic = {
        .size = sizeof quic, .address = address, .identity = miner->key_file};
    const karst_world_def world = {.size = sizeof world, .has_no_visuals = 1};
    karst_transport* link = NULL;
    check(karst_quic_connect(&quic, &link));
    check(karst_quic_identity(link, keep_text, miner->identity));
    check(karst_client_create(link, &world, (karst_bytes){NULL, 0}, &miner->client));
    karst_transport_destroy(link);  // The client keeps it open.
    miner->coins = -1;
}

// ---- Both

static void tick(struct game* game, const char* complaint) {
    require(time(NULL) < game->deadline, complaint);
    check(karst_quic_wait(game->link, 0.002));
    check(karst_server_update(game->server, 0.05, welcome, game));
    check(karst_world_update(game->world, 0.05));
    check(karst_world_events(game->world, pay, game));
    for (int i = 0; i < 2; ++i) {
        struct miner* miner = game->miners[i];
        if (miner->client != NULL) check(karst_client_update(miner->client, 0.05, hear, miner));
    }
}

// One run of the server. It gives the world's hash at the end.
static uint64_t play(struct miner* first, struct miner* second, const uint64_t* saved_hash) {
    struct game game = {.miners = {first, second}, .deadline = time(NULL) + 60};
    start_server(&game);
    require(saved_hash == NULL || hash_of(game.world) == *saved_hash, "The holes are gone.");
    for (int i = 0; i < 2; ++i) {
        struct miner* miner = game.miners[i];
        join(miner, game.link);
        while (miner->coins != miner->earned) tick(&game, "The saved coins are wrong.");
    }
    const karst_tool_request down = {.size = sizeof down, .aim = {0.3, -1, 0}};
    for (int i = 0; i < 2; ++i) {
        struct miner* miner = game.miners[i];
        for (int swing = 0; swing < miner->swings; ++swing) {
            const int replies = miner->replies;
            check(karst_client_use(miner->client, &down, NULL));
            while (miner->replies == replies) tick(&game, "There was no reply.");
        }
    }
    const uint64_t hash = hash_of(game.world);
    for (int i = 0; i < 2; ++i) {
        struct miner* miner = game.miners[i];
        while (miner->coins != miner->earned || hash_of(karst_client_world(miner->client)) != hash)
            tick(&game, "The pay or the ground is wrong.");
        printf("%s has %lld coins\n", miner->name, miner->coins);
        karst_client_destroy(miner->client);
        miner->client = NULL;
    }
    check(karst_world_save(game.world));
    karst_server_destroy(game.server);
    karst_transport_destroy(game.link);
    karst_world_destroy(game.world);
    return hash;
}

int main(void) {
    struct miner ann = {.name = "ann", .key_file = "ann.key", .x = -10, .swings = 6};
    struct miner bob = {.name = "bob", .key_file = "bob.key", .x = 10, .swings = 3};
    const uint64_t hash = play(&ann, &bob, NULL);
    const long long before = bob.earned;
    puts("The server restarts, and they join in the other order.");
    play(&bob, &ann, &hash);
    return !(before > 0 && bob.earned > before && ann.earned > 0 && ann.earned != bob.earned);
}
