extends RigidBody3D
## Every machine shows it fly. The server's copy decides where it goes off.

signal went_off

const RADIUS := 0.12
const FUSE := 1.5


func _ready() -> void:
	var collision := CollisionShape3D.new()
	var shape := SphereShape3D.new()
	shape.radius = RADIUS
	collision.shape = shape
	add_child(collision)
	var look := MeshInstance3D.new()
	look.mesh = SphereMesh.new()
	look.scale = Vector3.ONE * 2.0 * RADIUS
	add_child(look)
	continuous_cd = true
	angular_damp = 10.0
	get_tree().create_timer(FUSE).timeout.connect(_go_off)


func _go_off() -> void:
	went_off.emit()
	queue_free()
