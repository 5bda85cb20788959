"""Protobuf message classes from a short description, without generated code."""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto


def message_classes(package: str, messages: dict[str, str]) -> dict[str, Any]:
    """Each message is described as `NUMBER [repeated] [group] TYPE NAME`, with commas between its fields."""
    file = descriptor_pb2.FileDescriptorProto(name=f"{package}.proto", package=package)
    for name, fields in messages.items():
        message = file.message_type.add(name=name)
        for description in fields.split(","):
            number, *marks, kind, field_name = description.split()
            label = _Field.LABEL_REPEATED if "repeated" in marks else _Field.LABEL_OPTIONAL
            field = message.field.add(name=field_name, number=int(number), label=label)
            if kind in messages:
                field.type = _Field.TYPE_GROUP if "group" in marks else _Field.TYPE_MESSAGE
                field.type_name = f".{package}.{kind}"
            else:
                field.type = getattr(_Field, f"TYPE_{kind.upper()}")
    described = descriptor_pool.DescriptorPool().AddSerializedFile(file.SerializeToString())
    return {name: message_factory.GetMessageClass(described.message_types_by_name[name]) for name in messages}
