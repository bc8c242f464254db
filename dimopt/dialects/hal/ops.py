"""The ops of `hal`."""

from dimopt.dialects.hal.abi import (
    BufferViewDimOp,
    DevicesGetOp,
    FenceAwaitOp,
    FenceCreateOp,
    FenceSignalOp,
    TensorAliasOp,
    TensorBarrierOp,
    TensorExportOp,
    TensorImportOp,
)
from dimopt.dialects.hal.executables import (
    ExecutableEndOp,
    ExecutableExportOp,
    ExecutableOp,
    ExecutableVariantEndOp,
    ExecutableVariantOp,
    ReturnOp,
)
from dimopt.dialects.hal.interface import (
    InterfaceBindingSubspanOp,
    InterfaceConstantLoadOp,
    InterfaceWorkgroupCountOp,
    InterfaceWorkgroupIDOp,
    InterfaceWorkgroupSizeOp,
    WorkgroupOp,
)
from dimopt.dialects.hal.variables import (
    VariableAddressOp,
    VariableLoadIndirectOp,
    VariableLoadOp,
    VariableOp,
    VariableStoreIndirectOp,
    VariableStoreOp,
)

__all__ = [
    "BufferViewDimOp",
    "DevicesGetOp",
    "ExecutableEndOp",
    "ExecutableExportOp",
    "ExecutableOp",
    "ExecutableVariantEndOp",
    "ExecutableVariantOp",
    "FenceAwaitOp",
    "FenceCreateOp",
    "FenceSignalOp",
    "InterfaceBindingSubspanOp",
    "InterfaceConstantLoadOp",
    "InterfaceWorkgroupCountOp",
    "InterfaceWorkgroupIDOp",
    "InterfaceWorkgroupSizeOp",
    "ReturnOp",
    "TensorAliasOp",
    "TensorBarrierOp",
    "TensorExportOp",
    "TensorImportOp",
    "VariableAddressOp",
    "VariableLoadIndirectOp",
    "VariableLoadOp",
    "VariableOp",
    "VariableStoreIndirectOp",
    "VariableStoreOp",
    "WorkgroupOp",
]
