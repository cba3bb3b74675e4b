extends "case.gd"
## Two processes with the same scene, in which nothing but the peer is set up for multiplayer.

var digger: KarstDigger
var crate: KarstObject
var body: CharacterBody3D
var heard = {}


func set_up():
	name = "Main"
	var mesh = made(BoxMesh.new(), {"size": Vector3(1, 6, 1)})
	var pillar = {"mesh": mesh, "voxel_size": 0.125, "position": Vector3(8, 3, 0)}
	var box = {"name": "Crate", "size": Vector3.ONE, "cells": 8, "position": Vector3(-20, 0.5, 0)}
	crate = made(KarstObject.new(), box)
	start([flat({"name": "Ground"}), made(KarstObject.new(), pillar), crate], {"name": "World"})
	body = character(Vector3(0, 0.1, 0 if arguments[0] == "serve" else 12))
	var eye = {"position": Vector3(0, 1.6, 0), "rotation": Vector3(-0.5, 0, 0)}
	digger = made(KarstDigger.new(), eye, body)
	add_child(body)


@rpc("any_peer", "reliable")
func tell(what, value):
	heard[what] = value


func hear(what):
	await until(func(): return heard.has(what), "the other has said " + what, 60)
	return heard.get(what)


func serve():
	set_up()
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	multiplayer.multiplayer_peer = peer
	var peers = []
	world.edited.connect(func(event): peers.append(event.peer))
	await frames(2)
	ok(digger.use())
	ok(world.dig(Vector3(-10, 0, 10), 4))
	ok(world.dig(Vector3(8, 2, 0), 1.2))
	ok(world.add_smoke(Vector3(0, 1, -15), made(KarstSmoke.new(), {"sustain": INF})))
	await until(func(): return world.get_fragments().size() == 1, "there is a fragment")
	await until(func(): return world.get_fragments()[0].sleeping, "it rests")
	crate.position.z = 3
	print("PORT ", peer.host.get_local_port())
	await hear("dug")
	check(peers.back() == multiplayer.get_peers()[0], "the dig was that peer's")
	ok(world.explode(Vector3(5, 0, 14), 3))
	await frames(5)
	tell.rpc("fragment", world.get_fragments()[0].global_position)
	tell.rpc("hash", world.hash())
	await hear("equal")
	crate.position.z = 6
	world.get_fragments()[0].queue_free()
	await hear("followed")
	remove_child(world)
	add_child(world)
	ok(world.dig(Vector3(-5, 0, -5), 2))
	tell.rpc("restarted", world.hash())
	await hear("done")
	print("HASH ", world.hash())
	multiplayer.multiplayer_peer.close()


func join():
	set_up()
	var alone = world.hash()
	var peer = ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", int(arguments[2]))
	multiplayer.multiplayer_peer = peer
	var replies = []
	digger.used.connect(func(_tool, reply): replies.append(reply))
	world.joined.connect(func(): heard["joined"] = true)
	world.left.connect(func(_reason): heard["left"] = heard.get("left", 0) + 1)
	var stand = func():
		walk(body, Vector3.ZERO)
		return heard.has("joined")
	await until(stand, "it has joined")
	check(body.position.y > -0.1, "the character has stood on ground all along")
	await until(func(): return floor_at(-10, 10) < -3.8, "the earlier hole has collision")
	await until(func(): return world.sight(Vector3(-3, 1, -15), Vector3(3, 1, -15)).blocked, "smoke")
	check(world.dig(Vector3.ZERO, 1).code == "not_authority", "a client cannot edit")
	var target = world.ray(digger.global_position, -digger.global_basis.z).point
	check(ok(digger.use()).pending, "the dig is sent")
	check(not world.sample(target + Vector3.DOWN * 0.3).solid, "and it is predicted")
	await until(func(): return not replies.is_empty(), "the server has answered")
	check(replies[0].dug.grass > 0, replies)
	tell.rpc("dug", true)
	var theirs = await hear("hash")
	await until(func(): return world.hash() == theirs, "the hashes are equal")
	var lies_there = func():
		var all = world.get_fragments()
		return all.size() == 1 and all[0].global_position.distance_to(heard.fragment) < 0.05
	await until(lies_there, "the fragment lies where the server's does")
	world.get_fragments()[0].free()
	await until(lies_there, "a body that a client frees is back")
	check_near(crate.position.z, 3, 0.001, "a node that the server had moved")
	tell.rpc("equal", true)
	await until(func(): return is_equal_approx(crate.position.z, 6), "the node follows the server's")
	await until(func(): return world.get_fragments().is_empty(), "the server's fragment has gone")
	tell.rpc("followed", true)
	theirs = await hear("restarted")
	await until(func(): return world.hash() == theirs, "it has joined the server's new world")
	print("HASH ", world.hash())
	check(heard.left == 1, "it has left the server's old world")
	tell.rpc("done", true)
	await until(func(): return heard.left == 2, "it has left the server that closed")
	await until(func(): return world.hash() == alone, "it has its own world again")
	check(crate.position.z == 0, "the node is back where its own world has it")
