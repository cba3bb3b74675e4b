extends Node
## A test. It runs the method that the command line names after "--", and quits.

var world: KarstWorld
var camera: Camera3D
var arguments := OS.get_cmdline_user_args()


func _ready():
	await get_tree().process_frame
	await call(arguments[0])
	print("FINISHED")
	get_tree().quit()


func check(is_true, what):
	if not is_true:
		push_error("FAILED: %s" % [what])


func check_near(value, expected, margin, what):
	check(absf(value - expected) <= margin, "%s is %s, not %s" % [what, value, expected])


func ok(reply):
	check(reply.ok, reply)
	return reply


func frames(count):
	for i in count:
		await get_tree().physics_frame


func until(condition, what, seconds = 30):
	var end = Time.get_ticks_msec() + seconds * 1000
	while not condition.call() and Time.get_ticks_msec() < end:
		await get_tree().physics_frame
	check(condition.call(), "waited in vain until " + what)


func settle():
	await frames(3)
	await until(func(): return not world.stats().meshing, "all is meshed", 120)
	await frames(2)


func made(node, properties = {}, parent = null):
	for key in properties:
		check(key in node, "there is a property " + key)
		node.set(key, properties[key])
	if parent:
		parent.add_child(node)
	return node


func start(volumes, properties = {}):
	world = made(KarstWorld.new(), properties)
	for volume in volumes:
		world.add_child(volume)
	add_child(world)
	if not camera:
		camera = made(Camera3D.new(), {"position": Vector3(0, 5, 0)}, self)


func flat(properties = {}):
	return made(KarstTerrain.new(), properties.merged({"size": Vector3(64, 32, 64)}))


func character(at):
	var body = made(CharacterBody3D.new(), {"position": at})
	var shape = made(CapsuleShape3D.new(), {"radius": 0.35, "height": 1.8})
	made(CollisionShape3D.new(), {"shape": shape, "position": Vector3(0, 0.9, 0)}, body)
	return body


func walk(body, way):
	body.velocity = Vector3(way.x, body.velocity.y - 9.8 / 60, way.z)
	body.move_and_slide()


## Godot's own ray, from above.
func hit_at(x, z, from = 15.0):
	var query = PhysicsRayQueryParameters3D.create(Vector3(x, from, z), Vector3(x, -30, z))
	return get_viewport().find_world_3d().direct_space_state.intersect_ray(query)


func floor_at(x, z, from = 15.0):
	return hit_at(x, z, from).get("position", Vector3.INF).y


func picture():
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()
