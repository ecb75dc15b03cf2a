import numpy as np
import pytest
import torch

from vision.cutouts import as_input, cut_out, framing
from vision.training.crops import extract_crops
from vision.training.hard_negatives import find_false_positives
from vision.training.rows import BOX, EMPTY_ROW, FACE, IS_FINDABLE, IS_OBJECT, KIND, PIECE_COLOURS, UNKNOWN, WIDTH
from vision.training.tasks.classifier import compute_loss, load_classifier
from vision.training.tasks.detector import DetectorTask, transform_targets
from vision.training.tasks.stack_classifier import StackClassifierTask


@pytest.fixture(scope="module")
def crops_and_outputs(buffer, config):
    network = load_classifier(config).eval()
    crops = extract_crops(buffer, buffer.get_row_weights().nonzero(), network.input_size, augment=False)
    with torch.no_grad():
        return crops, network(crops.images, crops.white_points)


def make_rows(box):
    rows = torch.tensor(EMPTY_ROW).repeat(1, 2, 1)
    rows[0, 0, BOX], rows[0, 0, [IS_FINDABLE, IS_OBJECT]] = torch.tensor(box), 1
    return rows


def test_training_crops_match_those_of_play(buffer):
    indices = buffer.get_row_weights().nonzero()[:4]
    crops, image = extract_crops(buffer, indices, 80, augment=False), buffer.images[0].numpy().transpose(1, 2, 0)
    expected = as_input([cut_out(image[..., ::-1], framing(box), 80) for box in crops.rows[:, BOX].tolist()])
    assert np.abs(crops.images.numpy() - expected).mean() < 0.01


@pytest.mark.parametrize(("column", "class_count"), [(KIND, 4), (FACE, 6), (PIECE_COLOURS.start, 11)])
def test_wrong_targets_raise_the_classifier_loss(crops_and_outputs, column, class_count):
    crops, outputs = crops_and_outputs
    rows = crops.rows.clone()
    rows[:, column] = torch.where(rows[:, column] == UNKNOWN, UNKNOWN, (rows[:, column] + 2) % class_count)
    assert compute_loss(outputs, crops._replace(rows=rows)) > compute_loss(outputs, crops) + 0.3


def test_unknown_targets_give_no_gradient(crops_and_outputs):
    crops, outputs = crops_and_outputs
    outputs = [each.clone().requires_grad_() for each in outputs]
    compute_loss(outputs, crops).backward()
    assert torch.equal(outputs[1].grad.any(1), crops.rows[:, FACE] != UNKNOWN)
    assert torch.equal(outputs[-1].grad.any(1), crops.rows[:, WIDTH] > 0)


def test_the_detector_loss_is_lower_for_the_shipped_weights_than_for_scrambled_ones(buffer, config):
    task = DetectorTask(config, buffer, {})
    task.network.train()
    with torch.no_grad():
        losses = task.iterate_losses(2)
        trained_loss = next(losses)
        task.network.model[7].conv.weight.normal_()
        assert next(losses) > 2 * trained_loss


def test_boxes_follow_a_mirrored_and_shifted_image():
    batch = transform_targets(make_rows([0.0, 112, 112, 224]), torch.tensor([[-1.0, 1]]), torch.tensor([[0, 0.5]]))
    assert batch["bboxes"].tolist() == [pytest.approx([0.875, 0.125, 0.25, 0.25])]


def test_hard_negatives_are_distinct_and_frame_no_object():
    boxes, scores = torch.tensor([0.0, 0, 1, 1]).repeat(1, 200, 1), torch.zeros(1, 200)
    boxes[0, :3] = torch.tensor([[101, 101, 150, 150], [300, 300, 340, 340], [301, 301, 341, 341]])
    scores[0, :3] = torch.tensor([0.9, 0.8, 0.7])
    boxes, scores = find_false_positives(make_rows([100.0, 100, 150, 150]), boxes, scores)
    assert boxes[scores > 0].tolist() == [[300, 300, 340, 340]]


def test_the_stack_classifier_loads_strictly_and_reads_most_colours(buffer, config):
    task = StackClassifierTask(config, buffer, {"tiles": buffer})
    task.network.eval()
    with torch.no_grad():
        assert task.validate()["tiles"]["colours"] > 0.6
