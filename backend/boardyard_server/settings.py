"""The server's settings. Each is read from the environment, with `BOARDYARD_` before its name."""

from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from boardyard.limits import Limits

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _private_on_the_way(url: str) -> str:
    parts = urlsplit(url)
    if not (parts.scheme == "https" and parts.hostname) and not (parts.scheme == "http" and parts.hostname in LOOPBACK):
        raise ValueError("it must start with https://")
    return url


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="BOARDYARD_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        use_attribute_docstrings=True,
    )

    database_url: str
    """A libpq URL, such as `postgresql://boardyard@db/boardyard`."""
    broker_url: str
    """Valkey, as Celery spells it: `redis://host:6379/0` or `redis+socket:///path`."""
    blob_url: str
    """`file:///folder` or `s3://bucket/prefix`. S3 takes its endpoint and keys from the `AWS_` variables."""
    database_folder: Path | None = None
    """Where PostgreSQL keeps its data, if that is on this machine. Its disk is watched for room."""

    public_url: str | None = None
    """The address that users open. Its host is accepted, beside the loopback names."""
    allowed_hosts: list[str] = []
    """More names by which agents or users reach the API."""

    oidc_issuer: Annotated[str, AfterValidator(_private_on_the_way)] | None = None
    """The address of an OpenID provider, at which users can then sign in."""
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_name: str = "single sign-on"
    """What the sign-in page calls the provider."""
    oidc_scopes: Annotated[str, Field(pattern=r"(^| )openid( |$)")] = "openid email profile"
    oidc_domains: list[str] = []
    """An account with a verified address at one of these needs no invitation. `*` lets in every account."""
    oidc_groups: list[str] = []
    """Nor does one whose `groups` claim has one of these."""
    oidc_role: Literal["viewer", "member"] = "viewer"
    """Of those who come in without an invitation."""

    lease_seconds: PositiveFloat = 60
    """How long an agent may be silent, while the server is up, before its runs are broken."""
    sweep_seconds: PositiveFloat = 5
    """How often beat looks for tasks that the broker lost."""
    share_half_life_seconds: PositiveFloat = 3600
    """Board time counts half as much towards a user's fair share after this long."""
    retries: Annotated[int, Field(ge=0, le=20)] = 2
    """How many more tries a run gets after the lab has broken it."""
    least_coverage: Annotated[float, Field(ge=0, le=1)] = 0.999
    """A check is unsure if samples cover less than this share of a figure's span."""
    check_seconds: PositiveFloat = 3600
    """How often an idle board is checked."""
    recheck_seconds: PositiveFloat = 60
    """How soon a quarantined board is checked. It doubles with each relapse, up to `check_seconds`."""
    quarantine_after: PositiveInt = 3
    """How many attempts in a row a board may break."""
    reservation_hours: PositiveFloat = 8
    """The longest reservation of a member."""
    reservation_total_hours: PositiveFloat = 24
    """How much board time a member may have reserved ahead, in all."""
    reservation_horizon_days: Annotated[float, Field(gt=0, le=3650)] = 14
    """Every reservation ends within this time from now."""
    reserve_bytes: NonNegativeInt = 500_000_000
    """A disk with less room than this counts as full, so that the lab can still record why runs ended."""
    retention_days: PositiveFloat | None = None
    """Experiments are deleted this long after they finish. Off by default."""
    event_days: PositiveFloat = 7
    """How long events, and webhooks' deliveries of them, are kept."""
    events_kept: PositiveInt = 1_000_000
    """The most events that are kept, however new they are."""
    webhook_networks: list[Literal["public"] | IPv4Network | IPv6Network] = []
    """The addresses that webhooks may be sent to. `public` stands for all of the internet's."""
    webhook_seconds: PositiveFloat = 10
    """How long a webhook's receiver has to answer."""
    limits: Limits = Limits()

    @field_validator("oidc_client_id")
    @classmethod
    def _goes_with_an_issuer(cls, client_id: str | None, info: ValidationInfo) -> str | None:
        if "oidc_issuer" in info.data and (client_id is None) != (info.data["oidc_issuer"] is None):
            raise ValueError("set both this and BOARDYARD_OIDC_ISSUER, or neither")
        return client_id
