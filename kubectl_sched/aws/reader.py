"""Makes the calls to AWS, and turns each way in which they fail into a message."""

import os
from functools import cached_property
from typing import Any

import boto3
from botocore import exceptions, xform_name
from botocore.config import Config

from kubectl_sched.aws.location import Location
from kubectl_sched.errors import NoVerdictError
from kubectl_sched.masking import hide, masked, warily_masked
from kubectl_sched.rules.objects import Json
from kubectl_sched.text import unbroken, with_each_text

_ATTEMPTS = 5
_LOG_IN = "log in again, or choose other credentials with --aws-profile"
_EXPIRED = ("ExpiredToken", "ExpiredTokenException", "RequestExpired")
_REJECTED = ("UnrecognizedClientException", "InvalidClientTokenId", "AuthFailure", "InvalidSignatureException")
_DENIED = ("AccessDenied", "AccessDeniedException", "UnauthorizedOperation")
_THROTTLED = ("Throttling", "ThrottlingException", "RequestLimitExceeded", "TooManyRequestsException")
_UNUSABLE_CREDENTIALS = (
    exceptions.PartialCredentialsError,
    exceptions.CredentialRetrievalError,
    exceptions.TokenRetrievalError,
    exceptions.SSOError,
)


class NotFoundError(NoVerdictError):
    """AWS has no such resource."""


class Reader:
    def __init__(self, location: Location) -> None:
        self._location = location
        self._clients: dict[str, Any] = {}

    @cached_property
    def _session(self) -> Any:
        # The AWS CLI heeds AWS_REGION, and boto3 does not.
        region = self._location.region or os.environ.get("AWS_REGION") or None
        return boto3.Session(profile_name=self._location.profile, region_name=region)

    def client(self, service: str) -> Any:
        if service not in self._clients:
            retries: Json = {"mode": "standard"}
            if "AWS_MAX_ATTEMPTS" not in os.environ:
                retries["total_max_attempts"] = _ATTEMPTS
            config = Config(retries=retries, connect_timeout=5, read_timeout=20)
            self._clients[service] = self._session.client(service, config=config)
        return self._clients[service]

    def read(self, action: str, parameters: Json) -> Json:
        """The whole answer, of all pages, to an IAM action such as eks:ListNodegroups."""
        try:
            return dict(with_each_text(self._call(action, parameters), unbroken))
        except NoVerdictError as error:
            raise type(error)(unbroken(masked(str(error)))) from None

    def _call(self, action: str, parameters: Json) -> Json:
        service, _, operation = action.partition(":")
        method = xform_name(operation)
        try:
            client = self.client(service)
            if credentials := self._session.get_credentials():
                keys = credentials.get_frozen_credentials()
                hide(keys.access_key, keys.secret_key, keys.token)
            if client.can_paginate(method):
                return dict(client.get_paginator(method).paginate(**parameters).build_full_result())
            return dict(getattr(client, method)(**parameters))
        except exceptions.ClientError as error:
            raise self._refusal(action, error) from None
        except exceptions.NoCredentialsError:
            cause = "no AWS credentials were found; log in, or pass --aws-profile"
        except _UNUSABLE_CREDENTIALS as error:
            cause = f"the AWS credentials have expired or cannot be had ({warily_masked(str(error))}); {_LOG_IN}"
        except exceptions.NoRegionError:
            cause = "the kubeconfig does not say the cluster's region; pass --region"
        except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
            cause = f"AWS cannot be reached: {error}"
        # botocore raises the last two for a malformed endpoint and for credentials that stay expired when refreshed.
        except (exceptions.BotoCoreError, ValueError, RuntimeError) as error:
            cause = warily_masked(str(error))
        raise NoVerdictError(f"{action}: {cause}")

    def _refusal(self, action: str, error: Any) -> NoVerdictError:
        code, message = (error.response.get("Error", {}).get(key) or "" for key in ("Code", "Message"))
        if not action.endswith(f":{error.operation_name}"):
            return NoVerdictError(f"{action}: the AWS credentials cannot be had ({error}); {_LOG_IN}")
        if code in _EXPIRED or "token included in the request is expired" in message:
            return NoVerdictError(f"{action}: the AWS credentials have expired; {_LOG_IN}")
        if code in _REJECTED:
            return NoVerdictError(f"{action}: AWS rejects the credentials ({code}: {message}); {_LOG_IN}")
        if code in _DENIED:
            return NoVerdictError(f"AWS denies {action} ({code}: {message}); allow that action in your IAM policy")
        if code in _THROTTLED:
            return NoVerdictError(f"{action}: AWS throttled every attempt; try later, or set AWS_MAX_ATTEMPTS")
        if code == "ResourceNotFoundException":
            where = f"not found in {self._session.region_name} ({message})"
            return NotFoundError(f"{action}: {where}; check --eks-cluster, --region and --aws-profile")
        return NoVerdictError(f"{action}: {code}: {message}")
