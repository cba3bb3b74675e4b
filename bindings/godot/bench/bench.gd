extends SceneTree
## Measures the main thread's CPU time, in the work of bare_library.cpp.
## docs/performance.md has the method.

const DIGS := 200
const FRAMES_FOR_A_DIG := 4
const FLIGHT_FRAMES := 1200

var _world := KarstWorld.new()
var _camera := Camera3D.new()


func _initialize() -> void:
	# Meshes go to the driver as usual, but nothing is drawn.
	RenderingServer.render_loop_enabled = false
	Engine.max_fps = 60
	var terrain := KarstTerrain.new()
	terrain.preset = KarstTerrain.PRESET_HILLS
	terrain.size = Vector3(4096, 256, 4096)
	_world.add_child(terrain)
	root.add_child(_world)
	root.add_child(_camera)
	await process_frame
	_camera.position = Vector3(0, _world.ground_height(0, 0) + 2, 0)
	await _frames(120)
	while _world.stats()["meshing"]:
		await process_frame
	_world.chips = false
	await _measure_digs("dig_ms")
	_world.reset()
	_world.chips = true
	await _frames(120)
	await _measure_digs("with_chips_ms")
	await _measure_flight()
	quit()


func _frames(count: int) -> void:
	for i in count:
		await process_frame


## Linux brings this up to date whenever the thread sleeps, which it does between frames.
func _cpu_milliseconds() -> float:
	var line := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return line.get_slice(" ", 0).to_int() / 1e6


func _measure_digs(label: String) -> void:
	var start := _cpu_milliseconds()
	await _frames(DIGS * FRAMES_FOR_A_DIG)
	var idle := _cpu_milliseconds() - start
	var late := 0
	start = _cpu_milliseconds()
	for i in DIGS:
		var place := Vector3(i % 15 * 2.5 - 17.5, 0, floorf(i / 15.0) * 2.5 - 17.5)
		place.y = _world.ground_height(place.x, place.z)
		_world.dig(place, 1.0)
		await _frames(FRAMES_FOR_A_DIG)
		var ray := PhysicsRayQueryParameters3D.create(place + Vector3.UP, place + Vector3.DOWN * 0.7)
		if not root.world_3d.direct_space_state.intersect_ray(ray).is_empty():
			late += 1
	print(label, " ", (_cpu_milliseconds() - start - idle) / DIGS)
	print("late_digs ", late)


func _measure_flight() -> void:
	var times: Array[float] = []
	var own: Array[float] = []
	var before := _cpu_milliseconds()
	for i in FLIGHT_FRAMES:
		_camera.position = Vector3(i * 0.5, _world.ground_height(i * 0.5, 0) + 2, 0)
		await process_frame
		var now := _cpu_milliseconds()
		times.append(now - before)
		own.append(_world.stats()["seconds"] * 1000)
		before = now
	times.sort()
	own.sort()
	print("world_99_ms ", own[roundi(FLIGHT_FRAMES * 0.99)])
	print("flight_median_ms ", times[roundi(FLIGHT_FRAMES * 0.5)])
	print("flight_99_ms ", times[roundi(FLIGHT_FRAMES * 0.99)])
