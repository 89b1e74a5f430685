"""One class for a type, in every package that has it from an extern."""

import pickle
import shutil
import sys
from datetime import UTC, datetime, timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest

from tests.support import run, succeed, write_files


@pytest.fixture
def t(family):
    """All the packages' types, and `pb`."""
    names = {"pb": import_module("family.bank.protobuilders")}
    for path in "common.money", "orders.orders", "bills.bills", "bank.bank":
        module = import_module(f"family.{path}")
        names |= {name: getattr(module, name) for name in module.__all__}
    return SimpleNamespace(**names)


@pytest.fixture
def five(t):
    return t.Money(units=5, currency=t.Currency.USD, from_="a")


def test_one_value_passes_through_all(t, five):
    parsed = t.Money.from_bytes(five.to_bytes())
    for money in five, parsed, five.to_builder():
        order = t.Order(total=money, lines=[money], fees={"a": money})
        for each in order, t.Order.from_json(order.to_json()):
            assert each.total == each.lines[0] == each.fees["a"] == five
            assert hash(each.total) == hash(five)
        payment = t.Payment(order=order, sum=t.Bill(due=order.total).due)
        assert payment.order == order and payment.order.total == payment.sum == five
    assert t.Order().total is t.Money.default_instance()
    assert t.Order(currency=t.Currency.USD).currency is t.Currency.USD
    assert pickle.loads(pickle.dumps(payment)) == payment
    assert repr(t.Bill(due=five)) == f"Bill(due={five!r})"


def test_the_bytes_are_those_of_a_package_without_externs(t, five):
    order = t.Order(total=five, at=datetime(1970, 1, 1, 0, 0, 2, tzinfo=UTC))
    assert order.to_bytes() == b"\x0a\x07\x08\x05\x10\x01\x1a\x01a\x32\x02\x08\x02"
    assert t.Order(notes={"a": [1]}).notes.to_python() == {"a": [1]}


def test_the_support_code_is_shared(t):
    common = import_module("family.common.protobuilders")
    assert t.pb.Message is common.Message and issubclass(t.Bill, t.pb.Message)
    assert import_module("family.orders.protobuilders.rpc").Metadata
    with pytest.raises(common.DecodeError):
        t.Payment.from_bytes(b"\xff")


def test_builders(t, five):
    builder = t.Payment.Builder()
    order = builder.order_builder().set_total(five).merge_total(t.Money(units=6))
    purse = order.purse_builder().add_coins(five).insert_coins(0, t.Money(units=1))
    purse.set_coins_at(1, order.total).best_builder().copy_from(five)
    t.pb.set_extension(purse, t.spare, five)
    six = five.replace(units=6)
    expected = t.Purse(best=five, coins=[t.Money(units=1), six]).to_builder()
    expected = t.pb.set_extension(expected, t.spare, five).build()
    for _ in range(20):  # A builder that is used often moves to new memory.
        assert purse.build() == purse.build_partial() == expected
    assert (
        purse.clone().build() == order.purse == builder.build().order.purse == expected
    )
    assert purse.best == t.pb.get_extension(purse, t.spare) == five
    assert t.Order(purse=purse).purse == expected


def test_an_extension_of_an_externs_message(t, five):
    pb, tag = t.pb, t.Tag(text="a")
    for purse in t.Purse.Builder(), t.Order.Builder().purse_builder():
        best = purse.best_builder()
        pb.add_extension(pb.add_extension(purse, t.tags, tag), t.tags, tag)
        pb.set_extension(pb.set_extension(purse, t.size, 1), t.size, 2)
        best.set_units(3)
        built = t.Order.from_bytes(t.Order(purse=purse).to_bytes()).purse
        assert pb.get_extension(built, t.tags) == (tag, tag)
        assert (pb.get_extension(purse, t.size), built.best.units) == (2, 3)
        assert [field.name for field, _ in pb.list_fields(purse)] == ["best"]
        assert not pb.has_extension(pb.clear_extension(purse, t.size), t.size)
    assert "[orders.size]: 2" in t.Order(purse=built).to_text()
    assert pb.get_option(t.Order.DESCRIPTOR.fields_by_name["total"], t.unit) == "cents"


def test_what_an_any_holds(t, five):
    # Its own type, an extern's, and one that only another package has.
    for payload in t.Order(total=five), five, t.Bill(due=five):
        order = t.Order(extra=payload, purse=t.Purse(extra=payload))
        assert t.Order.from_text(order.to_text()) == order
        assert t.Purse.from_json(order.purse.to_json()) == order.purse
        assert [m for _, m in t.pb.find_all(order, t.Money)] == [five, five]


def test_a_file_that_the_extern_lacks_differs_between_packages(t):
    wait = t.Order(wait=timedelta(seconds=1)).wait
    with pytest.raises(TypeError, match="of family.bills.* that of family.orders"):
        t.Bill(wait=wait)
    assert '"1s"' in t.Bill(extra=wait).to_json()
    with pytest.raises(ValueError, match="both family.bills and family.orders"):
        t.Purse(extra=wait).to_json()


def test_tools(t, five, tmp_path):
    pb, six = t.pb, five.replace(units=6)
    purse = pb.set_extension(t.Purse.Builder(), t.spare, five)
    old = t.Payment(order=t.Order(lines=[five], purse=purse, extra=t.Bill(due=five)))
    new = pb.edit_all(old, t.Money, lambda money: money.replace(units=6))
    assert (
        pb.get_path(new, "order.lines[0]") == new.order.extra.unpack(t.Bill).due == six
    )
    assert [(c.old, c.new) for c in pb.diff(old, new)] == [(5, 6)] * 3
    assert pb.overlay(old, t.Payment(sum=six)) == old.replace(sum=six)
    assert pb.set_path(old.to_builder(), "order.total", six).order.total == six
    names = {}
    exec(pb.to_source(old), names)
    assert names["config"] == old
    for suffix in "yaml", "txtpb":
        pb.save(old, tmp_path / f"a.{suffix}")
        assert pb.load(t.Payment, tmp_path / f"a.{suffix}") == old

    @pb.policy(t.Money)
    def is_five(money):
        if money != five:
            yield pb.Violation("units", "not five")

    assert pb.violations(old, policies=[is_five]) == []
    assert len(pb.violations(new, policies=[is_five], allow=["bills.Bill"])) == 3


def test_a_service(t, five):
    from concurrent.futures import ThreadPoolExecutor

    import grpc

    class Shop(t.ShopServicer):
        def price(self, request, context):
            return request.total

    server = grpc.server(ThreadPoolExecutor(1))
    Shop().add_to_server(server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        with grpc.insecure_channel(f"127.0.0.1:{port}") as channel:
            assert t.ShopClient(channel).price(t.Order(total=five), timeout=30) == five
    finally:
        server.stop(None)


def test_the_config_command(family, tmp_path):
    text = "# proto-message: bank.Payment\norder { total { unit: 5 } }\n"
    write_files(tmp_path, {"a.txtpb": text})
    command = [sys.executable, "-m", "generator.config", "check", tmp_path / "a.txtpb"]
    result = run(*command, "--package", "family.bank", cwd=family)
    assert result.returncode == 1 and "units" in result.stdout + result.stderr


def test_an_extern_of_another_version_does_not_import(family, tmp_path):
    shutil.copytree(family / "family", tmp_path / "family")
    program = [sys.executable, "-c", "import family.bank.bank"]
    succeed(*program, cwd=tmp_path)
    with (tmp_path / "family/common/protobuilders/_schema/index.py").open("a") as index:
        index.write("SUPPORT = 'another'\n")
    assert "family.common; regenerate both" in run(*program, cwd=tmp_path).stderr
