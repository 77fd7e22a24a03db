package namespaces

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/google/nftables"
	"github.com/google/nftables/expr"
	"golang.org/x/sys/unix"
)

// filter is this rule set, in the hub's namespace:
//
//	table bridge electsim {
//		set hears { type iface_index . iface_index }
//		chain air {
//			type filter hook forward priority 0; policy drop
//			iif . oif @hears accept
//		}
//	}
type filter struct {
	conn  *nftables.Conn
	hears *nftables.Set
	// open mirrors the set, since deleting an absent element is an error.
	open map[[2]int]bool
}

func newFilter() (*filter, error) {
	const step, feature = "making an nftables filter", "the module nf_tables, with CONFIG_NF_TABLES_BRIDGE"
	conn, err := nftables.New(nftables.AsLasting())
	if err != nil {
		return nil, lacking(step, feature, err)
	}
	table := conn.AddTable(&nftables.Table{Family: nftables.TableFamilyBridge, Name: "electsim"})
	hears := &nftables.Set{
		Table: table, Name: "hears", Concatenation: true,
		KeyType: nftables.MustConcatSetType(nftables.TypeIFIndex, nftables.TypeIFIndex),
	}
	if err := conn.AddSet(hears, nil); err != nil {
		return nil, err
	}
	chain := conn.AddChain(&nftables.Chain{
		Table: table, Name: "air", Type: nftables.ChainTypeFilter,
		Hooknum: nftables.ChainHookForward, Priority: nftables.ChainPriorityFilter,
		Policy: new(nftables.ChainPolicyDrop),
	})
	conn.AddRule(&nftables.Rule{Table: table, Chain: chain, Exprs: []expr.Any{
		&expr.Meta{Key: expr.MetaKeyIIF, Register: unix.NFT_REG32_00},
		&expr.Meta{Key: expr.MetaKeyOIF, Register: unix.NFT_REG32_01},
		&expr.Lookup{SourceRegister: unix.NFT_REG32_00, SetName: hears.Name, SetID: hears.ID},
		&expr.Verdict{Kind: expr.VerdictAccept},
	}})
	if err := conn.Flush(); err != nil {
		return nil, lacking(step, feature, err)
	}
	return &filter{conn: conn, hears: hears, open: map[[2]int]bool{}}, nil
}

// apply makes all the changes in one transaction. Of several to one pair, the last holds.
func (f *filter) apply(changes []Change, ports []int) error {
	wanted := map[[2]int]bool{}
	for _, change := range changes {
		wanted[[2]int{ports[change.A], ports[change.B]}] = change.Open
	}
	var added, deleted []nftables.SetElement
	for pair, open := range wanted {
		if open == f.open[pair] {
			continue
		}
		f.open[pair] = open
		both := []nftables.SetElement{element(pair[0], pair[1]), element(pair[1], pair[0])}
		if open {
			added = append(added, both...)
		} else {
			deleted = append(deleted, both...)
		}
	}
	var err error
	if len(added) > 0 {
		err = f.conn.SetAddElements(f.hears, added)
	}
	if len(deleted) > 0 {
		err = errors.Join(err, f.conn.SetDeleteElements(f.hears, deleted))
	}
	if err := errors.Join(err, f.conn.Flush()); err != nil {
		return fmt.Errorf("changing the nftables filter: %w", err)
	}
	return nil
}

func element(input, output int) nftables.SetElement {
	key := binary.NativeEndian.AppendUint32(nil, uint32(input))
	return nftables.SetElement{Key: binary.NativeEndian.AppendUint32(key, uint32(output))}
}
