package cuda

import (
	"cmp"
	"errors"
)

// Properties describe a device.
type Properties struct {
	Name         string
	Memory       uint64
	Major, Minor int
}

// Devices starts the driver and lists its devices, of which there is at least one.
func Devices() ([]Properties, error) {
	if err := start(); err != nil {
		return nil, err
	}
	n, s := api.deviceGetCount()
	if s != success || n == 0 {
		return nil, cmp.Or(s.err("cuDeviceGetCount"), errors.New("the CUDA driver has no device"))
	}
	all := make([]Properties, n)
	for ordinal := range all {
		if err := all[ordinal].read(ordinal); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (p *Properties) read(ordinal int) error {
	device, s := api.deviceGet(ordinal)
	if s != success {
		return s.err("cuDeviceGet")
	}
	p.Name, s = api.deviceGetName(device)
	if s != success {
		return s.err("cuDeviceGetName")
	}
	p.Memory, s = api.deviceTotalMem(device)
	if s != success {
		return s.err("cuDeviceTotalMem")
	}
	for attribute, value := range map[int]*int{attributeMajor: &p.Major, attributeMinor: &p.Minor} {
		*value, s = api.deviceGetAttribute(attribute, device)
		if s != success {
			return s.err("cuDeviceGetAttribute")
		}
	}
	return nil
}
