// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * labhca: InfiniBand adapters with known traffic, under the kernel's real ib_core and ib_umad.
 * sysfs, RDMA netlink and umad are the kernel's own; only the "firmware" below is simulated.
 * docs/testing.md lists the settings.
 */
#include <linux/delay.h>
#include <linux/kfifo.h>
#include <linux/module.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_pma.h>
#include <rdma/ib_verbs.h>

#define MAX_DEVICES 128
#define MAX_PORTS 4
#define GRH_BYTES 40

static uint devices = 8, ports = 1, delay_us;
static bool extended = true;
module_param(devices, uint, 0444);
module_param(ports, uint, 0444);
module_param(extended, bool, 0444);
module_param(delay_us, uint, 0644);

static const struct rdma_stat_desc hw_descs[] = {
    {"rx_write_requests"},
    {"rx_read_requests"},
    {"out_of_buffer"},
    {"out_of_sequence"},
    {"duplicate_request"},
    {"rnr_nak_retry_err"},
    {"packet_seq_err"},
    {"implied_nak_seq_err"},
    {"local_ack_timeout_err"},
    {"resp_cqe_error"},
    {"req_cqe_error"},
    {"rp_cnp_handled"},
    {"np_ecn_marked_roce_packets"},
    {"np_cnp_sent"},
};

enum flow {
    TX_BYTES,
    RX_BYTES,
    TX_PACKETS,
    RX_PACKETS,
    WAIT,
    FLOWS
};

struct lab_port {
    u64 base[FLOWS], per_second[FLOWS], since_ns;
    u64 packet, on_us, period_us, state, lanes, speed, symbol, downed, discards, fail, slow_us;
    u64 hw[ARRAY_SIZE(hw_descs)];
};

struct lab_device {
    struct ib_device ib;
    uint index;
    struct lab_port port[MAX_PORTS + 1];
};

struct lab_cq {
    struct ib_cq ib;
    bool armed;
    DECLARE_KFIFO_PTR(done, struct ib_wc);
};

struct receive {
    struct ib_cqe *cqe;
    void *buffer;
};

struct lab_qp {
    struct ib_qp ib;
    u32 port;
    DECLARE_KFIFO_PTR(posted, struct receive);
};

struct lab_ah {
    struct ib_ah ib;
    u16 dlid;
};
struct lab_pd {
    struct ib_pd ib;
};

static struct lab_device *all[MAX_DEVICES];
static struct device *parent;
static DEFINE_MUTEX(settings);
static DEFINE_SPINLOCK(queues);
static atomic_t counter_queries, port_queries, hw_queries, resets;

static struct lab_device *lab(struct ib_device *ib)
{
    return container_of(ib, struct lab_device, ib);
}
static u16 lid_of(struct ib_device *ib, u32 port)
{
    return 1 + lab(ib)->index * MAX_PORTS + port;
}

/* ---- counters ---- */

static void firmware_command(const struct lab_port *p, atomic_t *tally)
{
    atomic_inc(tally);
    if (delay_us + p->slow_us)
        fsleep(delay_us + p->slow_us);
}

/* Nanoseconds of the clock so far in which a bursty port was sending. */
static u64 busy_ns(const struct lab_port *p, u64 now)
{
    u64 period = p->period_us * 1000, on = p->on_us * 1000;

    return period ? now / period * on + min(now % period, on) : now;
}

static u64 total(const struct lab_port *p, enum flow f, u64 now)
{
    u64 busy = p->state == IB_PORT_ACTIVE ? busy_ns(p, now) - busy_ns(p, p->since_ns) : 0;

    return p->base[f] + mul_u64_u64_div_u64(p->per_second[f], busy, NSEC_PER_SEC);
}

static void settle(struct lab_port *p)
{
    u64 now = ktime_get_ns();
    int f;

    for (f = 0; f < FLOWS; f++)
        p->base[f] = total(p, f, now);
    p->since_ns = now;
}

static void clear(struct lab_port *p)
{
    settle(p);
    memset(p->base, 0, sizeof(p->base));
    p->symbol = p->downed = p->discards = 0;
}

#define STICK(value, bits) min_t(u64, value, GENMASK_ULL(bits - 1, 0))

static void fill_counters(const struct lab_port *p, struct ib_pma_portcounters *c, u64 now)
{
    c->symbol_error_counter = cpu_to_be16(STICK(p->symbol, 16));
    c->link_downed_counter = STICK(p->downed, 8);
    c->port_xmit_discards = cpu_to_be16(STICK(p->discards, 16));
    c->port_xmit_data = cpu_to_be32(STICK(total(p, TX_BYTES, now) / 4, 32));
    c->port_rcv_data = cpu_to_be32(STICK(total(p, RX_BYTES, now) / 4, 32));
    c->port_xmit_packets = cpu_to_be32(STICK(total(p, TX_PACKETS, now), 32));
    c->port_rcv_packets = cpu_to_be32(STICK(total(p, RX_PACKETS, now), 32));
    c->port_xmit_wait = cpu_to_be32(STICK(total(p, WAIT, now), 32));
}

static void fill_extended(const struct lab_port *p, struct ib_pma_portcounters_ext *c, u64 now)
{
    c->port_xmit_data = cpu_to_be64(total(p, TX_BYTES, now) / 4);
    c->port_rcv_data = cpu_to_be64(total(p, RX_BYTES, now) / 4);
    c->port_unicast_xmit_packets = c->port_xmit_packets = cpu_to_be64(total(p, TX_PACKETS, now));
    c->port_unicast_rcv_packets = c->port_rcv_packets = cpu_to_be64(total(p, RX_PACKETS, now));
}

static int process_mad(struct ib_device *ib, int flags, u32 port, const struct ib_wc *wc,
                       const struct ib_grh *grh, const struct ib_mad *in, struct ib_mad *out,
                       size_t *out_size, u16 *out_pkey_index)
{
    struct ib_pma_mad *reply = (void *)out;
    u8 select = ((const struct ib_pma_mad *)in)->data[1];
    struct lab_port *p = &lab(ib)->port[port];
    __be16 attr = in->mad_hdr.attr_id;

    if (in->mad_hdr.mgmt_class != IB_MGMT_CLASS_PERF_MGMT ||
        in->mad_hdr.method & IB_MGMT_METHOD_RESP)
        return IB_MAD_RESULT_SUCCESS;
    firmware_command(p, &counter_queries);
    if (p->fail)
        return wc ? IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_CONSUMED : IB_MAD_RESULT_FAILURE;

    memset(reply, 0, sizeof(*reply));
    reply->mad_hdr = in->mad_hdr;
    reply->mad_hdr.method = IB_MGMT_METHOD_GET_RESP;
    if (attr == IB_PMA_CLASS_PORT_INFO) {
        ((struct ib_class_port_info *)reply->data)->capability_mask =
            IB_PMA_CLASS_CAP_XMIT_WAIT | (extended ? IB_PMA_CLASS_CAP_EXT_WIDTH : 0);
    } else if (attr != IB_PMA_PORT_COUNTERS && !(attr == IB_PMA_PORT_COUNTERS_EXT && extended)) {
        reply->mad_hdr.status = cpu_to_be16(IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB);
    } else if (select < 1 || select > ports) {
        reply->mad_hdr.status = cpu_to_be16(IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE);
    } else {
        p = &lab(ib)->port[select];
        reply->data[1] = select;
        mutex_lock(&settings);
        if (in->mad_hdr.method == IB_MGMT_METHOD_SET) {
            atomic_inc(&resets);
            clear(p);
        }
        if (attr == IB_PMA_PORT_COUNTERS)
            fill_counters(p, (void *)reply->data, ktime_get_ns());
        else
            fill_extended(p, (void *)reply->data, ktime_get_ns());
        mutex_unlock(&settings);
    }
    return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

static struct rdma_hw_stats *alloc_hw_port_stats(struct ib_device *ib, u32 port)
{
    return rdma_alloc_hw_stats_struct(hw_descs, ARRAY_SIZE(hw_descs),
                                      RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

static int get_hw_stats(struct ib_device *ib, struct rdma_hw_stats *stats, u32 port, int index)
{
    firmware_command(&lab(ib)->port[port], &hw_queries);
    memcpy(stats->value, lab(ib)->port[port].hw, sizeof(lab(ib)->port[port].hw));
    return stats->num_counters;
}

/* ---- identity and link ---- */

static int query_device(struct ib_device *ib, struct ib_device_attr *attr, struct ib_udata *udata)
{
    *attr = (struct ib_device_attr){.sys_image_guid = ib->node_guid,
                                    .vendor_id = 0x02c9,
                                    .max_pkeys = 1,
                                    .max_qp_wr = 1024,
                                    .max_cqe = 4096,
                                    .max_send_sge = 2,
                                    .max_recv_sge = 1,
                                    .kernel_cap_flags = IBK_LOCAL_DMA_LKEY};
    return 0;
}

static int query_port(struct ib_device *ib, u32 port, struct ib_port_attr *attr)
{
    static const u8 widths[] = {[1] = IB_WIDTH_1X,
                                [2] = IB_WIDTH_2X,
                                [4] = IB_WIDTH_4X,
                                [8] = IB_WIDTH_8X,
                                [12] = IB_WIDTH_12X};
    const struct lab_port *p = &lab(ib)->port[port];
    bool down = p->state == IB_PORT_DOWN;

    firmware_command(p, &port_queries);
    *attr = (struct ib_port_attr){
        .state = p->state,
        .max_mtu = IB_MTU_4096,
        .active_mtu = IB_MTU_4096,
        .gid_tbl_len = 1,
        .pkey_tbl_len = 1,
        .lid = p->state == IB_PORT_ACTIVE ? lid_of(ib, port) : 0xffff,
        .sm_lid = 1,
        .active_width = down ? IB_WIDTH_4X : widths[min_t(u64, p->lanes, 12)],
        .active_speed = down ? IB_SPEED_SDR : p->speed,
        .phys_state = down ? IB_PORT_PHYS_STATE_POLLING : IB_PORT_PHYS_STATE_LINK_UP};
    return 0;
}

static int get_port_immutable(struct ib_device *ib, u32 port, struct ib_port_immutable *fixed)
{
    *fixed = (struct ib_port_immutable){.pkey_tbl_len = 1,
                                        .gid_tbl_len = 1,
                                        .core_cap_flags = RDMA_CORE_PORT_IBA_IB,
                                        .max_mad_size = IB_MGMT_MAD_SIZE};
    return 0;
}

static int query_gid(struct ib_device *ib, u32 port, int index, union ib_gid *gid)
{
    gid->global.subnet_prefix = cpu_to_be64(0xfe80ULL << 48);
    gid->global.interface_id = cpu_to_be64(be64_to_cpu(ib->node_guid) + port - 1);
    return 0;
}

static int query_pkey(struct ib_device *ib, u32 port, u16 index, u16 *pkey)
{
    *pkey = 0xffff;
    return 0;
}
static void get_dev_fw_str(struct ib_device *ib, char *text)
{
    strcpy(text, "28.39.1002");
}

#define LABEL(name, text)                                                                          \
    static ssize_t name##_show(struct device *d, struct device_attribute *a, char *out)            \
    {                                                                                              \
        return sysfs_emit(out, text "\n");                                                         \
    }                                                                                              \
    static DEVICE_ATTR_RO(name)
LABEL(hca_type, "MT4129");
LABEL(board_id, "LABHCA");
LABEL(hw_rev, "0x0");
static struct attribute *labels[] = {&dev_attr_hca_type.attr, &dev_attr_board_id.attr,
                                     &dev_attr_hw_rev.attr, NULL};
static const struct attribute_group label_group = {.attrs = labels};

/* ---- the least of verbs that the MAD layer needs: QP1 loops back to its own LID ---- */

static int create_cq(struct ib_cq *cq, const struct ib_cq_init_attr *attr, struct ib_udata *udata)
{
    return kfifo_alloc(&((struct lab_cq *)cq)->done, attr->cqe, GFP_KERNEL);
}

static int destroy_cq(struct ib_cq *cq, struct ib_udata *udata)
{
    kfifo_free(&((struct lab_cq *)cq)->done);
    return 0;
}

static int poll_cq(struct ib_cq *cq, int most, struct ib_wc *wc)
{
    return kfifo_out_spinlocked(&((struct lab_cq *)cq)->done, wc, most, &queues);
}

static int req_notify_cq(struct ib_cq *ib, enum ib_cq_notify_flags flags)
{
    struct lab_cq *cq = (struct lab_cq *)ib;
    unsigned long irq;
    bool missed;

    spin_lock_irqsave(&queues, irq);
    cq->armed = true;
    missed = !kfifo_is_empty(&cq->done);
    spin_unlock_irqrestore(&queues, irq);
    return flags & IB_CQ_REPORT_MISSED_EVENTS && missed;
}

static void finish(struct ib_cq *ib, const struct ib_wc *wc)
{
    struct lab_cq *cq = (struct lab_cq *)ib;
    unsigned long irq;
    bool armed;

    spin_lock_irqsave(&queues, irq);
    kfifo_in(&cq->done, wc, 1);
    armed = cq->armed;
    cq->armed = false;
    spin_unlock_irqrestore(&queues, irq);
    if (armed)
        ib->comp_handler(ib, ib->cq_context);
}

static int create_qp(struct ib_qp *ib, struct ib_qp_init_attr *attr, struct ib_udata *udata)
{
    struct lab_qp *qp = (struct lab_qp *)ib;

    if (attr->qp_type != IB_QPT_SMI && attr->qp_type != IB_QPT_GSI)
        return -EOPNOTSUPP;
    ib->qp_num = attr->qp_type == IB_QPT_GSI;
    qp->port = attr->port_num;
    return kfifo_alloc(&qp->posted, attr->cap.max_recv_wr, GFP_KERNEL);
}

static int destroy_qp(struct ib_qp *qp, struct ib_udata *udata)
{
    kfifo_free(&((struct lab_qp *)qp)->posted);
    return 0;
}

static int post_recv(struct ib_qp *qp, const struct ib_recv_wr *wr, const struct ib_recv_wr **bad)
{
    struct receive r = {wr->wr_cqe, (void *)(uintptr_t)wr->sg_list[0].addr};

    return kfifo_in_spinlocked(&((struct lab_qp *)qp)->posted, &r, 1, &queues) ? 0 : -ENOMEM;
}

static int post_send(struct ib_qp *ib, const struct ib_send_wr *wr, const struct ib_send_wr **bad)
{
    struct lab_qp *qp = (struct lab_qp *)ib;
    u16 lid = lid_of(ib->device, qp->port);
    bool reachable = ib->qp_type == IB_QPT_GSI && ((struct lab_ah *)ud_wr(wr)->ah)->dlid == lid &&
                     lab(ib->device)->port[qp->port].state == IB_PORT_ACTIVE;
    struct receive r;
    u32 length = GRH_BYTES;
    int i;

    reachable = reachable && kfifo_out_spinlocked(&qp->posted, &r, 1, &queues);
    for (i = 0; reachable && i < wr->num_sge; length += wr->sg_list[i++].length)
        memcpy(r.buffer + length, (void *)(uintptr_t)wr->sg_list[i].addr, wr->sg_list[i].length);
    finish(ib->send_cq, &(struct ib_wc){.wr_cqe = wr->wr_cqe, .opcode = IB_WC_SEND, .qp = ib});
    if (reachable)
        finish(ib->recv_cq, &(struct ib_wc){.wr_cqe = r.cqe,
                                            .opcode = IB_WC_RECV,
                                            .qp = ib,
                                            .byte_len = length,
                                            .src_qp = 1,
                                            .slid = lid,
                                            .port_num = qp->port});
    return 0;
}

static int create_ah(struct ib_ah *ah, struct rdma_ah_init_attr *attr, struct ib_udata *udata)
{
    ((struct lab_ah *)ah)->dlid = rdma_ah_get_dlid(attr->ah_attr);
    return 0;
}

static int query_ah(struct ib_ah *ah, struct rdma_ah_attr *attr)
{
    *attr =
        (struct rdma_ah_attr){.type = RDMA_AH_ATTR_TYPE_IB, .ib.dlid = ((struct lab_ah *)ah)->dlid};
    return 0;
}

static int destroy_ah(struct ib_ah *ah, u32 flags)
{
    return 0;
}
static int pd_nothing(struct ib_pd *pd, struct ib_udata *udata)
{
    return 0;
}
static int modify_qp(struct ib_qp *qp, struct ib_qp_attr *attr, int mask, struct ib_udata *udata)
{
    return 0;
}
static int modify_port(struct ib_device *ib, u32 port, int mask, struct ib_port_modify *change)
{
    return 0;
}
static int dereg_mr(struct ib_mr *mr, struct ib_udata *udata)
{
    return 0;
}
static struct ib_mr *get_dma_mr(struct ib_pd *pd, int access)
{
    return ERR_PTR(-EOPNOTSUPP);
}
static struct ib_mr *reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 iova, int access,
                                 struct ib_udata *udata)
{
    return ERR_PTR(-EOPNOTSUPP);
}

static const struct ib_device_ops ops = {
    .owner = THIS_MODULE,
    .device_group = &label_group,
    .get_dev_fw_str = get_dev_fw_str,
    .query_device = query_device,
    .query_port = query_port,
    .modify_port = modify_port,
    .get_port_immutable = get_port_immutable,
    .query_gid = query_gid,
    .query_pkey = query_pkey,
    .process_mad = process_mad,
    .alloc_hw_port_stats = alloc_hw_port_stats,
    .get_hw_stats = get_hw_stats,
    .alloc_pd = pd_nothing,
    .dealloc_pd = pd_nothing,
    .create_ah = create_ah,
    .query_ah = query_ah,
    .destroy_ah = destroy_ah,
    .create_cq = create_cq,
    .destroy_cq = destroy_cq,
    .poll_cq = poll_cq,
    .req_notify_cq = req_notify_cq,
    .create_qp = create_qp,
    .modify_qp = modify_qp,
    .destroy_qp = destroy_qp,
    .post_send = post_send,
    .post_recv = post_recv,
    .get_dma_mr = get_dma_mr,
    .reg_user_mr = reg_user_mr,
    .dereg_mr = dereg_mr,
    INIT_RDMA_OBJ_SIZE(ib_ah, lab_ah, ib),
    INIT_RDMA_OBJ_SIZE(ib_cq, lab_cq, ib),
    INIT_RDMA_OBJ_SIZE(ib_pd, lab_pd, ib),
    INIT_RDMA_OBJ_SIZE(ib_qp, lab_qp, ib),
};

/* ---- control: /sys/module/labhca/parameters/{set,queries} ---- */

static u64 *setting(struct lab_port *p, const char *key)
{
    const struct {
        const char *key;
        u64 *value;
    } table[] = {
        {"tx", &p->per_second[TX_BYTES]},
        {"rx", &p->per_second[RX_BYTES]},
        {"wait", &p->per_second[WAIT]},
        {"packet", &p->packet},
        {"tx_total", &p->base[TX_BYTES]},
        {"rx_total", &p->base[RX_BYTES]},
        {"on_us", &p->on_us},
        {"period_us", &p->period_us},
        {"state", &p->state},
        {"lanes", &p->lanes},
        {"speed", &p->speed},
        {"symbol", &p->symbol},
        {"downed", &p->downed},
        {"discards", &p->discards},
        {"fail", &p->fail},
        {"slow_us", &p->slow_us},
    };
    int i;

    for (i = 0; i < ARRAY_SIZE(table); i++)
        if (!strcmp(key, table[i].key))
            return table[i].value;
    for (i = 0; i < ARRAY_SIZE(hw_descs); i++)
        if (!strcmp(key, hw_descs[i].name))
            return &p->hw[i];
    return NULL;
}

static int set(const char *line, const struct kernel_param *unused)
{
    uint index, port, used;
    struct lab_port *p;
    u64 value, *field, state;
    char key[32];

    if (sscanf(line, "mlx5_%u:%u%n", &index, &port, &used) != 2 || index >= devices ||
        !all[index] || port < 1 || port > ports)
        return -ENODEV;
    p = &all[index]->port[port];
    mutex_lock(&settings);
    settle(p);
    state = p->state;
    for (line += used; sscanf(line, " %31[^=]=%llu%n", key, &value, &used) == 2; line += used) {
        if (!strcmp(key, "reset"))
            clear(p);
        else if ((field = setting(p, key)))
            *field = value;
        else
            break;
    }
    p->per_second[TX_PACKETS] = p->per_second[TX_BYTES] / max(p->packet, 1ULL);
    p->per_second[RX_PACKETS] = p->per_second[RX_BYTES] / max(p->packet, 1ULL);
    mutex_unlock(&settings);
    if (state != p->state)
        ib_dispatch_event(&(struct ib_event){
            .device = &all[index]->ib,
            .element.port_num = port,
            .event = p->state == IB_PORT_ACTIVE ? IB_EVENT_PORT_ACTIVE : IB_EVENT_PORT_ERR});
    return *skip_spaces(line) ? -EINVAL : 0;
}

static int get_queries(char *out, const struct kernel_param *unused)
{
    return sprintf(out, "counters=%d port=%d hw=%d resets=%d\n", atomic_xchg(&counter_queries, 0),
                   atomic_xchg(&port_queries, 0), atomic_xchg(&hw_queries, 0),
                   atomic_xchg(&resets, 0));
}

module_param_call(set, set, NULL, NULL, 0200);
module_param_call(queries, NULL, get_queries, NULL, 0400);

static void unload(void)
{
    uint i;

    for (i = 0; i < devices && all[i]; i++) {
        ib_unregister_device(&all[i]->ib);
        ib_dealloc_device(&all[i]->ib);
    }
    root_device_unregister(parent);
}

static int add_device(uint index)
{
    struct lab_device *dev = ib_alloc_device(lab_device, ib);
    uint port;
    int error;

    if (!dev)
        return -ENOMEM;
    dev->index = index;
    for (port = 1; port <= ports; port++)
        dev->port[port] = (struct lab_port){
            .state = IB_PORT_ACTIVE, .lanes = 4, .speed = IB_SPEED_NDR, .packet = 4096};
    dev->ib.node_type = RDMA_NODE_IB_CA;
    dev->ib.node_guid = cpu_to_be64(0x0002c90300001000ULL + index * 16);
    dev->ib.phys_port_cnt = ports;
    dev->ib.num_comp_vectors = 1;
    dev->ib.dev.parent = parent;
    sprintf(dev->ib.node_desc, "lab mlx5_%u", index);
    ib_set_device_ops(&dev->ib, &ops);
    error = ib_register_device(&dev->ib, "mlx5_%d", NULL);
    if (error)
        ib_dealloc_device(&dev->ib);
    else
        all[index] = dev;
    return error;
}

static int __init load(void)
{
    int error = 0;
    uint i;

    if (devices > MAX_DEVICES || ports < 1 || ports > MAX_PORTS)
        return -EINVAL;
    parent = root_device_register("labhca");
    if (IS_ERR(parent))
        return PTR_ERR(parent);
    for (i = 0; i < devices && !error; i++)
        error = add_device(i);
    if (error)
        unload();
    return error;
}

module_init(load);
module_exit(unload);
MODULE_DESCRIPTION("Simulated InfiniBand adapters with known traffic");
MODULE_LICENSE("GPL");
